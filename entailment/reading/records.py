"""The values of a JSON Lines file or of a JSON array."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from entailment.errors import InputError, located, require
from entailment.reading.pasted import read_pasted
from entailment.textfile import name_of

JSON_START = re.compile(r'\s*(?:\{\s*"|\[\s*[{"])')
JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
GAP = re.compile(r"[\s,]*")


def read_records(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each object, after its place for messages: "FILE, line 4", or in an array "FILE, item 4"."""
    return records_in(read_pasted(path), name_of(path))


def records_in(text: str, name: str) -> Iterator[tuple[str, dict[str, Any]]]:
    for place, value in values_in(text, name, of_objects=True):
        require(isinstance(value, dict), f"{place}: expected a JSON object.")
        yield place, value


def values_in(text: str, name: str, of_objects: bool = False) -> list[tuple[str, Any]]:
    """The values that follow one another, or the items of the only one if that is an array."""
    decoder, values = json.JSONDecoder(object_pairs_hook=_without_repeats), []
    position = counted = 0
    line = 1
    while (position := _after_gap(text, position)) < len(text):
        line, counted = line + text.count("\n", counted, position), position
        place = f"{name}, line {line}"
        try:
            with located(place):
                value, position = decoder.raw_decode(text, position)
        except json.JSONDecodeError as error:
            # A row that is cut short is noticed only on the line after it.
            at = line if text.startswith('{"', position) and text.startswith("{", error.pos) else error.lineno
            at = line if error.pos == len(text) else at
            raise InputError(f"{name}, line {at}: this is not JSON ({error.msg}).") from error
        except RecursionError as error:
            raise InputError(f"{place}: this JSON is nested too deeply.") from error
        values.append((place, value))
    if len(values) == 1 and isinstance(items := _unwrapped(values[0][1], of_objects), list):
        return [(f"{name}, item {number}", item) for number, item in enumerate(items, 1)]
    return values


def _unwrapped(value: Any, of_objects: bool) -> Any:
    """The array of an object such as {"problems": [...]}. A row that has only its "facts" stays a row."""
    if not (isinstance(value, dict) and len(value) == 1):
        return value
    (items,) = value.values()
    is_row = of_objects and isinstance(items, list) and items and all(isinstance(one, str) for one in items)
    return value if is_row else items


def _after_gap(text: str, position: int) -> int:
    gap = GAP.match(text, position)
    return gap.end() if gap else position


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Python would keep only the last value of a repeated key."""
    if len(mapping := dict(pairs)) < len(pairs):
        ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise InputError(f"one object has the key {key!r} twice")
    return mapping
