"""Single steps: JSON rows of `premises` and a `conclusion`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from entailment.errors import located, require
from entailment.inference import Inference
from entailment.reading.markers import without_markers
from entailment.reading.records import read_records
from entailment.textfile import name_of
from entailment.tree import wording

MAX_CHARACTERS, MAX_PREMISES, MAX_STEP_CHARACTERS = 2000, 50, 8000


def read_steps(path: Path) -> list[tuple[Inference, dict[str, Any]]]:
    """Each without list markers, and with its row."""
    steps, records = [], []
    for place, record in read_records(path):
        with located(place):
            require(
                "conclusion" in record, "the row needs 'premises' (a list of sentences) and a 'conclusion'"
            )
            require(isinstance(record.get("premises"), list), "'premises' must be a list of sentences")
            steps.append(checked_step(record["premises"], record["conclusion"]))
        records.append(record)
    require(steps, f"{name_of(path)} holds no steps.")
    conclusions = without_markers([step.conclusion for step in steps])
    return [
        (Inference(tuple(without_markers(list(step.premises))), conclusion), record)
        for step, conclusion, record in zip(steps, conclusions, records, strict=True)
    ]


def checked_step(premises: Sequence[Any], conclusion: Any) -> Inference:
    require(
        0 < len(premises) <= MAX_PREMISES, f"a step has 1 to {MAX_PREMISES} premises, not {len(premises)}"
    )
    names = ["the premise"] if len(premises) == 1 else [f"premise {n}" for n, _ in enumerate(premises, 1)]
    for name, text in zip([*names, "the conclusion"], [*premises, conclusion], strict=True):
        require(isinstance(text, str), f"{name} must be text")
        require(wording(text), f"{name} has no words")
        require(len(text) <= MAX_CHARACTERS, f"{name} is over {MAX_CHARACTERS} characters long")
        require(text == text.encode(errors="replace").decode(), f"{name} is not UTF-8 text")
    total = sum(map(len, [*premises, conclusion]))
    require(total <= MAX_STEP_CHARACTERS, f"the step is over {MAX_STEP_CHARACTERS} characters long")
    return Inference(tuple(premise.strip() for premise in premises), conclusion.strip())
