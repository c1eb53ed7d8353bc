"""The one place where a user's file becomes text, and text becomes a file."""

import json
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes

from entailment.errors import InputError, located, require

STANDARD_INPUT = Path("-")
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
"""In order of preference. UTF-16 and UTF-32 are known by their byte-order mark."""


def name_of(path: Path) -> str:
    return "Standard input" if path == STANDARD_INPUT else str(path)


def read_text(path: Path) -> str:
    """With "\\n" for every kind of line ending."""
    try:
        with open(0 if path == STANDARD_INPUT else path, "rb", closefd=path != STANDARD_INPUT) as file:
            data = file.read()
    except OSError as error:
        raise InputError(f"Cannot read {name_of(path)}: {error.strerror}.") from error
    # The library's scores can rank valid UTF-8 with many symbols below Windows-1252, so our order decides.
    readings = from_bytes(data, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    best = min(readings, key=lambda reading: ENCODINGS.index(reading.encoding), default=None)
    require(
        best is not None and "\0" not in str(best),
        f"{name_of(path)} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8 text or CSV.",
    )
    return str(best).replace("\r\n", "\n").replace("\r", "\n")


def read_lines(path: Path) -> list[str]:
    """Without their endings."""
    text = read_text(path)
    return text.removesuffix("\n").split("\n") if text else []


def read_json_lines(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each object of a JSON Lines file, after its place ("FILE, line N") for use in messages."""
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip():
            continue
        place = f"{name_of(path)}, line {number}"
        with located(place):
            row = json_object(line)
        yield place, row


def json_object(line: str) -> dict[str, Any]:
    try:
        row = json.loads(line)
    except json.JSONDecodeError as error:
        raise InputError(f"expected one JSON object on each line ({error.msg})") from error
    require(isinstance(row, dict), "expected one JSON object on each line")
    return row


def write_whole(path: Path, text: str) -> None:
    """A kill leaves the old file or the new one, never a part."""
    draft = path.with_name(f".{path.name}.draft")
    draft.write_text(text.rstrip("\n") + "\n" if text else "", encoding="utf-8")
    draft.replace(path)
