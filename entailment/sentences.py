"""Files of sentences, as people keep them: lists, tables and JSON."""

import csv
import json
import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path

from entailment.errors import InputError, require
from entailment.textfile import name_of, read_lines
from entailment.tree import wording

MARKER = re.compile(r"^\s*(?:[-*•–]|\(?\d{1,6}[.)]|sent\d+:)\s+")
"""A list's bullet or number."""
SIGNIFICANT = re.compile(r"!=|-?\d+(?:[.,:/-]\d+)*|\w+|[^\w\s.,;:!?/'\"()‘’“”–—-]")
"""Numbers, words and signs, but not a sentence's punctuation."""
TYPOGRAPHY = str.maketrans("‘’“”–—", "''\"\"--", "\u200b\ufeff\u00ad")
FIELDS = ("fact", "facts", "sentence", "sentences", "text", "statement")
"""What a table's column, or a JSON object's key, may be called."""
MAX_CHARACTERS = 5000

Numbered = Iterator[tuple[int, str]]


def read_sentences(path: Path) -> list[str]:
    """The suffix says which format the file has. Repeats are dropped."""
    readers = {".json": _from_json, ".jsonl": _from_json_lines, ".csv": _from_table, ".tsv": _from_table}
    sentences = []
    for number, sentence in readers.get(path.suffix.lower(), _from_list)(path, read_lines(path)):
        require(
            len(sentence) <= MAX_CHARACTERS,
            f"{name_of(path)}: sentence {number} is over {MAX_CHARACTERS} characters long. "
            "Put one on each line.",
        )
        sentences.append(sentence)
    require(found := distinct(sentences), f"{name_of(path)} holds no sentences.")
    return found


def distinct(sentences: Iterable[str]) -> list[str]:
    """The first spelling of each."""
    first: dict[str, str] = {}
    for sentence in sentences:
        if wording(sentence):
            first.setdefault(essence(sentence), sentence.strip())
    return list(first.values())


def plain(sentence: str) -> str:
    """One spelling for those that differ in case, spacing, typography or the final stop."""
    text = unicodedata.normalize("NFC", sentence).translate(TYPOGRAPHY)
    return " ".join(text.lower().split()).rstrip(".!;, ")


def essence(sentence: str) -> str:
    """Equal for sentences that differ only in case or punctuation, but not for "x < 2" and "x > 2"."""
    return " ".join(SIGNIFICANT.findall(plain(sentence).casefold()))


def _from_list(path: Path, lines: list[str]) -> Numbered:
    return enumerate((MARKER.sub("", line) for line in lines), 1)


def _from_json(path: Path, lines: list[str]) -> Numbered:
    content = _parsed("\n".join(lines), path, 0)
    sentences = list(content.values()) if isinstance(content, dict) else content
    if not (isinstance(sentences, list) and all(isinstance(sentence, str) for sentence in sentences)):
        raise InputError(f"{path} must hold a list of sentences, or a mapping from ids to sentences.")
    return enumerate(sentences, 1)


def _from_json_lines(path: Path, lines: list[str]) -> Numbered:
    for number, line in enumerate(lines, 1):
        row = _parsed(line, path, number - 1) if line.strip() else ""
        found = (
            [value for key, value in row.items() if key.lower() in FIELDS] if isinstance(row, dict) else [row]
        )
        require(
            len(found) == 1 and isinstance(found[0], str),
            f"{path}, line {number}: expected a sentence in quotes, or an object with a 'fact' or 'text'.",
        )
        yield number, str(found[0])


def _parsed(text: str, path: Path, lines_before: int) -> object:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{path}, line {lines_before + error.lineno}: this is not JSON ({error.msg})."
        ) from error


def _from_table(path: Path, lines: list[str]) -> Numbered:
    """One column, or several under a header that names the one with the sentences."""
    first = next((line for line in lines if line.strip()), "")
    delimiters = "\t" if path.suffix.lower() == ".tsv" else ",;\t"  # spreadsheets call all these CSV
    headed = (d for d in delimiters if any(cell.strip('" ').lower() in FIELDS for cell in first.split(d)))
    delimiter = next(headed, "")
    reader = csv.reader(
        (f"{line}\n" for line in lines),
        delimiter=delimiter or delimiters[0],
        strict=True,
        skipinitialspace=True,
    )
    try:
        rows = [(reader.line_num, row) for row in reader if "".join(row).strip()]
    except csv.Error as error:
        raise InputError(
            f"{path}, line {reader.line_num}: {error}. Is a quotation mark left open?"
        ) from error
    header = [cell.strip().lower() for cell in rows.pop(0)[1]] if delimiter else [FIELDS[0]]
    columns = [column for column, name in enumerate(header) if name in FIELDS]
    require(len(columns) == 1, f"{path}: several columns could hold the sentences. Call just one 'fact'.")
    for number, row in rows:
        require(
            len(row) > columns[0] and not "".join(row[len(header) :]).strip(),
            f"{path}, line {number}: expected {len(header)} column(s) and found {len(row)}. "
            "Quote sentences with commas, and give several columns a header that calls one 'fact'.",
        )
        yield number, row[columns[0]]
