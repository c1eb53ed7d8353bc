"""The seven figures of the papers' tables, for one problem or as a mean over many."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Self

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
