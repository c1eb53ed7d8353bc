"""Files of sentences, as people keep them: lists, tables and JSON."""

import csv
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from entailment.errors import InputError, require
from entailment.textfile import name_of, read_lines
from entailment.tree import wording

MARKER = re.compile(r"\s*(?:[•●◦▪■‣·\uf0b7]|(?:[-*–](?!\s+\d)|\(?\d{1,6}[.)]|sent\d+:)\s)")
"""A bullet or number that can be nothing else."""
LISTED = re.compile(r"\s*(?:[-*+–]|\(?\d{1,6}[.):]|\d{1,6}(?=\t)|\[\d{1,6}\]|\(?[a-z]\))(?:\s|(?=[^\W\d]))")
"""One that might be part of its sentence, unless most lines have one."""
PUNCTUATION = re.compile(r"(?<!\d)[/,;:]|[/,;:](?!\d)|[()]|'s\b")
"""What EntailmentBank sets apart with spaces."""
TYPOGRAPHY = str.maketrans("‘’“”–—", "''\"\"--", "\u200b\ufeff\u00ad")
FIELDS = ("fact", "facts", "sentence", "sentences", "text", "statement", "premise", "premises")
"""What a table's column, or a JSON object's key, may be called."""
MAX_CHARACTERS = 5000

Numbered = Iterator[tuple[int, str]]


def read_sentences(path: Path) -> list[str]:
    """The suffix says which format the file has. Repeats are dropped."""
    readers = {".json": _from_json, ".csv": _from_table, ".tsv": _from_table}
    readers |= {".jsonl": _from_json_lines, ".ndjson": _from_json_lines}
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
            first.setdefault(plain(sentence), sentence.strip())
    return list(first.values())


def plain(sentence: str) -> str:
    """One spelling for those that differ in case, spacing, typography or the final stop."""
    text = unicodedata.normalize("NFC", sentence).translate(TYPOGRAPHY)
    return " ".join(PUNCTUATION.sub(r" \g<0> ", text.lower()).split()).rstrip(".!;, ")


def tidy(sentence: str) -> str:
    """Without the spaces that `plain`, and so a model, puts around punctuation."""
    return re.sub(r" (?=[,;:)]|'s\b)|(?<=\() ", "", sentence)


def _from_list(path: Path, lines: list[str]) -> Numbered:
    first = _first(lines)
    require(
        not first.startswith(('{"', '["'))
        and not (_delimiter(first, ",;\t") and first.lower() not in FIELDS),
        f"{name_of(path)} begins like JSON or a table. Give it as a file that ends in .jsonl, .json or .csv.",
    )
    return _unmarked(list(enumerate(lines, 1)))


def _unmarked(lines: Sequence[tuple[int, str]]) -> Numbered:
    filled = [line for _, line in lines if line.strip()]
    is_list = sum(bool(LISTED.match(line)) for line in filled) > max(1, len(filled) / 2)
    for number, line in lines:
        marker = MARKER.match(line) or (LISTED.match(line) if is_list else None)
        yield number, line[marker.end() if marker else 0 :]


def _first(lines: list[str]) -> str:
    return next((line for line in lines if line.strip()), "").strip()


def _delimiter(header: str, delimiters: str) -> str:
    """The one by which a line names the column of sentences, if any does."""
    cells = {one: [cell.strip('" ').lower() for cell in header.split(one)] for one in delimiters}
    named = (one for one, own in cells.items() if set(own) & set(FIELDS) and not header.endswith("."))
    return next(named, "")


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
    def mapping(pairs: list[tuple[str, object]]) -> dict[str, object]:
        repeated = [key for key, count in Counter(key for key, _ in pairs).items() if count > 1]
        require(not repeated, f"{path}: one object has the key {''.join(repeated[:1])!r} twice.")
        return dict(pairs)

    try:
        return json.loads(text, object_pairs_hook=mapping)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{path}, line {lines_before + error.lineno}: this is not JSON ({error.msg})."
        ) from error


def _from_table(path: Path, lines: list[str]) -> Numbered:
    """One column, or several under a header that names the one with the sentences."""
    delimiters = "\t" if path.suffix.lower() == ".tsv" else ",;\t"  # spreadsheets call all these CSV
    delimiter = _delimiter(_first(lines), delimiters)
    split = sum(bool(re.match(r'[^"]*[;\t]\s*\S', line)) for line in lines)
    require(
        delimiter or split <= max(1, sum(map(bool, lines)) / 2),
        f"{path} seems to have several columns. Its first line must be a header that calls one 'fact'.",
    )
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
    return _unmarked([(number, row[columns[0]]) for number, row in rows])
