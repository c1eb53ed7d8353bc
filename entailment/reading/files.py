"""A file of sentences or of pairs, in whichever format its name or its content shows."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from entailment.errors import InputError
from entailment.reading.markers import without_markers
from entailment.reading.pasted import read_pasted
from entailment.reading.records import JSON_START, JSON_SUFFIXES, records_in, values_in
from entailment.reading.tables import DELIMITERS, PAIRS, SENTENCES, Columns, is_table, one_line, read_table
from entailment.textfile import name_of


def placed_sentences(path: Path) -> Iterator[tuple[str, str]]:
    """Each sentence after its place, repeats included."""
    text, name, suffix = read_pasted(path), name_of(path), path.suffix.lower()
    is_markdown = suffix in (".md", ".markdown")
    if suffix in JSON_SUFFIXES or JSON_START.match(text):
        return _json_sentences(values_in(text, name))
    if suffix in (".csv", ".tsv") or (not is_markdown and is_table(text)):
        rows = read_table(text, SENTENCES, name, "\t" if suffix == ".tsv" else DELIMITERS)
        return ((f"{name}, line {number}", sentence) for number, (sentence,) in rows)

    from entailment.reading.prose import sentences_in  # Other commands need not wait for the parser's import.

    found = sentences_in(text, name, is_markdown=is_markdown)
    return ((f"{name}, line {number}", sentence) for number, sentence in found)


def read_pairs(path: Path) -> list[tuple[str, str, str]]:
    """The place, the premise and the conclusion of each row."""
    text, name = read_pasted(path), name_of(path)
    if path.suffix.lower() in JSON_SUFFIXES or JSON_START.match(text):
        rows = [(place, _fields(place, record, PAIRS)) for place, record in records_in(text, name)]
        sides = [without_markers([cells[side] for _, cells in rows]) for side in (0, 1)]
        return list(zip((place for place, _ in rows), *sides, strict=True))
    table = read_table(text, PAIRS, name)
    return [(f"{name}, line {number}", premise, conclusion) for number, (premise, conclusion) in table]


def _json_sentences(values: list[tuple[str, Any]]) -> Iterator[tuple[str, str]]:
    if len(values) == 1 and isinstance(only := values[0][1], dict) and not any(map(SENTENCES.names, only)):
        values = [(f"{values[0][0]}, key {key!r}", value) for key, value in only.items()]
    sentences = [
        value if isinstance(value, str) else _fields(place, value, SENTENCES)[0] for place, value in values
    ]
    return zip((place for place, _ in values), without_markers(list(map(one_line, sentences))), strict=True)


def _fields(place: str, record: Any, columns: Columns) -> list[str]:
    if isinstance(record, dict):
        values, found = list(record.values()), columns.find(list(record))
        if all(len(own) == 1 and isinstance(values[own[0]], str) for own in found):
            return [values[own[0]] for own in found]
    if columns is PAIRS:
        raise InputError(f"{place}: expected an object with a 'premise' and a 'conclusion'.")
    raise InputError(
        f"{place}: expected a sentence in quotes, or an object with a 'fact' or 'text'. "
        "JSON must hold a list of sentences, or a mapping from ids to sentences."
    )
