"""Rows of a data file: EntailmentBank's own, or the short form with a list of `facts`."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from entailment.errors import located, require
from entailment.notation import ROOT, WrittenStep, read_proof
from entailment.reading.markers import without_markers
from entailment.reading.records import read_records
from entailment.textfile import name_of, read_json_lines

FACT_NAME = re.compile(r"sent\d+")
ANSWERS = dict.fromkeys(("true", "yes", "1", "supported"), True)
ANSWERS |= dict.fromkeys(("false", "no", "0", "refuted", "unknown"), False)
"""Any other `answer`, such as EntailmentBank's, is the answer to a question and says nothing of the row."""


@dataclass(frozen=True)
class Row:
    id: str
    hypothesis: str
    facts: dict[str, str]
    """By name, as in `sent1`."""
    proof: tuple[WrittenStep, ...]
    conclusions: dict[str, str]
    """The gold conclusions by name. EntailmentBank also lists the hypothesis here, as the last `intN`."""
    place: str = field(default="", compare=False)
    """Its file and line."""
    choices: tuple[str, ...] = ()
    """Hypotheses that a user's problem chooses among. `hypothesis` is then the first."""
    answer: bool | None = None
    """Whether the hypothesis follows, if the row says."""


def numbered(facts: Sequence[str]) -> dict[str, str]:
    return {f"sent{number}": fact for number, fact in enumerate(facts, 1)}


def read_rows(path: Path, *, with_proofs: bool) -> list[Row]:
    """A data set's file, whose sentences are taken exactly as they stand."""
    rows = []
    for row, record in _rows(read_json_lines(path), path):
        with located(row.place):
            own = _with_proof(row, record) if with_proofs else row
        rows.append(replace(own, answer=ANSWERS.get(str(record.get("answer")).strip().lower())))
    return rows


def read_problems(path: Path) -> list[tuple[Row, dict[str, Any]]]:
    """A user's problems, without list markers and proofs. Each comes with its record."""
    rows = _rows(read_records(path), path, with_choices=True)
    hypotheses = without_markers([row.hypothesis for row, _ in rows])
    return [
        (replace(row, hypothesis=hypothesis, facts=_without_markers(row.facts)), record)
        for (row, record), hypothesis in zip(rows, hypotheses, strict=True)
    ]


def _without_markers(facts: dict[str, str]) -> dict[str, str]:
    return dict(zip(facts, without_markers(list(facts.values())), strict=True))


def _rows(
    records: Iterable[tuple[str, dict[str, Any]]], path: Path, *, with_choices: bool = False
) -> list[tuple[Row, dict[str, Any]]]:
    """EntailmentBank repeats a few ids, and its scorer then marks one row against another. Others may not."""
    rows: list[tuple[Row, dict[str, Any]]] = []
    ids = set()
    for place, record in records:
        with located(place):
            choices = _choices(record) if with_choices else ()
            given = record | {"hypothesis": choices[0]} if choices else record
            row = replace(_row(given, default_id=f"row-{len(rows) + 1}"), place=place, choices=choices)
            require("facts" not in record or row.id not in ids, f"an earlier row has the id {row.id!r} too")
        ids.add(row.id)
        rows.append((row, record))
    require(rows, f"{name_of(path)} holds no problems.")
    return rows


def _row(record: dict[str, Any], default_id: str) -> Row:
    hypothesis, facts = record.get("hypothesis"), _facts(record)
    require(_is_sentence(hypothesis), "'hypothesis' must be a sentence")
    require(isinstance(facts, dict) and facts, "the row needs 'facts' (a list of sentences) or a 'context'")
    for name, fact in facts.items():
        require(FACT_NAME.fullmatch(name), f"facts are named sent1, sent2 and so on, not {name!r}")
        require(_is_sentence(fact), f"{name} must be a sentence")
    return Row(
        default_id if record.get("id") in (None, "") else str(record["id"]), str(hypothesis), facts, (), {}
    )


def _choices(record: dict[str, Any]) -> tuple[str, ...]:
    """Question sets often keep their options under this name, so a row with a hypothesis has none."""
    if record.get("hypothesis") or (choices := record.get("choices")) is None:
        return ()
    require(
        isinstance(choices, list) and choices and all(map(_is_sentence, choices)),
        "'choices' must be a list of sentences",
    )
    return tuple(without_markers(choices))


def _facts(record: dict[str, Any]) -> Any:
    if isinstance(facts := record.get("facts"), list):
        return numbered(facts)
    if facts or (facts := _meta(record, "triples")):
        return facts
    _, *parts = re.split(r"\b(sent\d+):", str(record.get("context", "")))
    require(len(set(parts[::2])) == len(parts[::2]), "'context' gives two facts the same name")
    return {name: text.strip() for name, text in zip(parts[::2], parts[1::2], strict=True)}


def _with_proof(row: Row, record: dict[str, Any]) -> Row:
    if record.get("proof") in (None, ""):
        return row
    require(isinstance(record["proof"], str), "'proof' must be text in EntailmentBank's notation")
    proof = tuple(read_proof(record["proof"], row.facts))
    written = {step.name: step.text for step in proof if step.name != ROOT}
    return replace(row, proof=proof, conclusions=_meta(record, "intermediate_conclusions") or written)


def _meta(record: dict[str, Any], key: str) -> Any:
    meta = record.get("meta")
    return meta.get(key) if isinstance(meta, dict) else None


def _is_sentence(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip())
