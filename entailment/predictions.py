"""Files of predicted proofs, in the two official formats."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from entailment.dataset import Split
from entailment.errors import InputError, require
from entailment.notation import read_proof
from entailment.official import Prediction, written_steps
from entailment.textfile import json_object, read_lines, write_whole

PROOF_SLOT = re.compile(r"\$proof\$\s*=(.*?)(?=\$\w+\$\s*=|\Z)")


@dataclass(frozen=True)
class PredictionFile:
    predictions: list[Prediction]
    """In the order of the split's rows."""
    malformed: dict[int, str]
    """By problem number, from 1: why that proof is not a well-formed tree. It is scored all the same."""


def write_predictions(path: Path, proofs: Iterable[str]) -> None:
    write_whole(path, "\n".join(f"$proof$ = {proof}" for proof in proofs))


def write_json_predictions(path: Path, split: Split, predictions: Iterable[Prediction]) -> None:
    """The official form for Task 3 with the predictor's own retrieval."""
    records = (
        {
            "id": row.id,
            "slots": {"proof": proof},
            "worldtree_provenance": {name: {"original_text": text} for name, text in (facts or {}).items()},
        }
        for row, (proof, facts) in zip(split.given, predictions, strict=True)
    )
    write_whole(path, "\n".join(map(json.dumps, records)))


def read_predictions(path: Path, split: Split) -> PredictionFile:
    predictions, flaws = (_read_json if path.suffix.lower() == ".jsonl" else _read_tsv)(path, split)
    for number, (prediction, row) in enumerate(zip(predictions, split.given, strict=True), 1):
        if flaw := _flaw(prediction.proof, prediction.facts or row.facts):
            flaws.setdefault(number, flaw)
    return PredictionFile(predictions, dict(sorted(flaws.items())))


def _read_tsv(path: Path, split: Split) -> tuple[list[Prediction], dict[int, str]]:
    lines = read_lines(path)
    if len(filled := [line for line in lines if line.strip()]) == len(split.given):
        lines = filled  # otherwise a blank line is an empty prediction
    while len(lines) > len(split.given) and not lines[-1].strip():
        lines.pop()
    _check_count(path, len(lines), split)
    predictions, flaws = [], {}
    for number, line in enumerate(lines, 1):
        if not (slot := PROOF_SLOT.search(line)) and line.strip():
            flaws[number] = "'$proof$ =' is missing"
        predictions.append(Prediction(slot[1] if slot else line))
    return predictions, flaws


def _read_json(path: Path, split: Split) -> tuple[list[Prediction], dict[int, str]]:
    lines = [line for line in read_lines(path) if line.strip()]
    _check_count(path, len(lines), split)
    predictions, flaws = [], {}
    for number, (line, row) in enumerate(zip(lines, split.given, strict=True), 1):
        try:
            name, prediction = _from_json(json_object(line), split.task)
        except InputError as error:
            flaws[number], name, prediction = str(error), row.id, Prediction("")
        require(name == row.id, f"{path}, line {number}: expected the id {row.id}, in the order of the data.")
        predictions.append(prediction)
    if len(flaws) == len(lines):
        raise InputError(f"{path} holds no readable prediction. Line 1: {flaws[1]}.")
    return predictions, flaws


def _from_json(record: dict[str, Any], task: int) -> tuple[str, Prediction]:
    try:
        sources = record.get("worldtree_provenance") if task == 3 else None
        facts = {name: str(source["original_text"]) for name, source in sources.items()} if sources else None
        return str(record["id"]), Prediction(record["slots"]["proof"].strip(";"), facts)
    except (AttributeError, KeyError, TypeError) as error:
        raise InputError(
            "expected an 'id', 'slots' with a 'proof', and any 'worldtree_provenance' as names with an "
            "'original_text'"
        ) from error


def _check_count(path: Path, count: int, split: Split) -> None:
    require(
        count == len(split.given),
        f"{path} has {count} lines, but Task {split.task} {split.name} has {len(split.given)} problems. "
        "Give one line for each problem, in the order of the data, with no header.",
    )


def _flaw(proof: str, facts: Iterable[str]) -> str | None:
    try:
        steps = read_proof(proof, set(facts))
    except InputError as error:
        return str(error)
    if [(list(step.premises), step.name) for step in steps] != list(written_steps(proof)):
        return "the official scorer misreads its spacing: write ' & ', ' -> ' and '; '"
    used = {premise for step in steps for premise in step.premises}
    return next((f"{step.name} is never used" for step in steps[:-1] if step.name not in used), None)
