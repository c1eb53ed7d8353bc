"""The one place where a user's file becomes text, and text becomes a file."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from entailment.errors import InputError, located, require

STANDARD_INPUT = Path("-")


def name_of(path: Path) -> str:
    return "Standard input" if path == STANDARD_INPUT else str(path)


def read_lines(path: Path) -> list[str]:
    """The lines of a UTF-8 file, without their endings."""
    try:
        with open(
            0 if path == STANDARD_INPUT else path, encoding="utf-8-sig", closefd=path != STANDARD_INPUT
        ) as file:
            text = file.read()
    except OSError as error:
        raise InputError(f"Cannot read {name_of(path)}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise InputError(
            f"{name_of(path)} is not UTF-8 text (at byte {error.start}). Save it as UTF-8."
        ) from error
    require("\0" not in text, f"{name_of(path)} is not UTF-8 text (it holds NUL bytes). Save it as UTF-8.")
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
