"""The seven figures of the papers' tables, for one problem or as a mean over many."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import fmean
from typing import Any, Self

from entailment.errors import InputError
from entailment.validity import Validity

COLUMNS = ("Leaves F1", "Leaves All", "Steps F1", "Steps All", "Interm. F1", "Interm. All", "Overall")
"""All is the papers' AllCorrect."""


@dataclass(frozen=True)
class Score:
    f1: float
    all_correct: float

    @classmethod
    def of(cls, precision: float, recall: float) -> Self:
        f1 = 2 * precision * recall / (precision + recall) if precision + recall else 0.0
        return cls(f1, float(f1 == 1))


@dataclass(frozen=True)
class Overall:
    all_correct: float


@dataclass(frozen=True)
class Metrics:
    """Fractions. `dataclasses.asdict` gives the JSON form."""

    leaves: Score
    steps: Score
    intermediates: Score
    overall: Overall

    @classmethod
    def of(cls, leaves: Score, steps: Score, intermediates: Score) -> Self:
        overall = leaves.all_correct * steps.all_correct * intermediates.all_correct
        return cls(leaves, steps, intermediates, Overall(overall))

    @classmethod
    def mean(cls, problems: Sequence["Metrics"]) -> Self:
        means = [fmean(column) for column in zip(*(problem.columns for problem in problems), strict=True)]
        return cls(Score(*means[0:2]), Score(*means[2:4]), Score(*means[4:6]), Overall(means[6]))

    @property
    def columns(self) -> list[float]:
        scores = (self.leaves, self.steps, self.intermediates)
        return [*(value for s in scores for value in (s.f1, s.all_correct)), self.overall.all_correct]

    @property
    def figures(self) -> dict[str, float]:
        """As tables show them."""
        return {name: 100 * value for name, value in zip(COLUMNS, self.columns, strict=True)}

    @property
    def headline(self) -> str:
        """The figure that results are compared by. It needs no similarity model."""
        return "Steps F1"

    @property
    def logged(self) -> dict[str, float]:
        """The headline comes first."""
        return {"steps_f1": self.steps.f1, "leaves_f1": self.leaves.f1}


type Result = Metrics | Validity


def mean_of(problems: Sequence[Any]) -> Result:
    """Of results that are all of one kind."""
    return type(problems[0]).mean(problems)


def metrics_json(problems: Sequence[Result]) -> str:
    return json.dumps({"aggregate": asdict(mean_of(problems)), "problems": list(map(asdict, problems))})


def read_metrics(path: Path) -> list[Result]:
    """Each problem's, from what `metrics_json` gave."""
    try:
        problems = json.loads(path.read_text(encoding="utf-8"))["problems"]
        return [
            Validity(**p)
            if "supported" in p
            else Metrics.of(*(Score(**p[name]) for name in ("leaves", "steps", "intermediates")))
            for p in problems
        ]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} is damaged. Repeat the run's command to write it again.") from error
