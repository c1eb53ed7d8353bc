"""The papers' seven-column tables, with bootstrap intervals."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from entailment.dataset import Split
from entailment.metrics import COLUMNS, Result, mean_of
from treeward.reports.table import Cell, Table

RESAMPLES = 2000
LARGEST_SIZE = 5


@dataclass(frozen=True)
class Heading:
    """What was scored, and how."""

    task: int
    split: str
    problems: int
    similarity: str
    """Empty where the verifier judged, for want of gold trees."""

    @classmethod
    def of(cls, split: Split, similarity: str) -> Self:
        return cls(split.task, split.name, len(split.given), similarity if split.has_trees else "")

    @property
    def title(self) -> str:
        judge = f"similarity {self.similarity}" if self.similarity else "judged by the verifier"
        return f"Task {self.task} {self.split}, {self.problems} problems, {judge}"

    @property
    def caveats(self) -> list[str]:
        if not self.similarity:
            return ["Training can learn to fool the verifier, so read some of the trees in report.html."]
        caveat = (
            f"With {self.similarity}, Intermediates and Overall are not comparable with published figures."
        )
        return [] if self.similarity == "bleurt" else [caveat]


def metric_table(
    heading: Heading, results: Mapping[str, Sequence[Result]], returns: Sequence[float] = ()
) -> Table:
    """A row for each named result. Later rows are compared with the first, problem by problem."""
    rows: list[list[Cell]] = [[name, *percentages(problems)] for name, problems in results.items()]
    for row, train_return in zip(rows, returns, strict=False):
        row.append(f"{train_return:.3f}")
    example = next(iter(results.values()))[0]
    scores = {name: np.array([one.figures[one.headline] for one in own]) for name, own in results.items()}
    (first, baseline), *others = scores.items()
    notes = [f"{example.headline} with 95% bootstrap intervals:", f"- {first}: {_interval(baseline, '')}"]
    notes += [f"- {name}, less {first}: {_interval(own - baseline, '+')}" for name, own in others]
    header = ["", *example.figures, *(["Train return"] if returns else [])]
    return Table(heading.title, header, rows, [*notes, "", *heading.caveats])


def interval_table(heading: Heading, name: str, problems: Sequence[Result]) -> Table:
    """One result, with the interval of every figure."""
    low, high = _bounds(np.array([list(problem.figures.values()) for problem in problems])).tolist()
    rows: list[list[Cell]] = [[name, *percentages(problems)], ["95% from", *low], ["95% to", *high]]
    return Table(heading.title, ["", *problems[0].figures], rows, heading.caveats)


def size_table(split: Split, problems: Sequence[Result]) -> Table:
    by_size = defaultdict(list)
    for row, metrics in zip(split.gold, problems, strict=True):
        by_size[min(len(row.proof), LARGEST_SIZE)].append(metrics)
    rows: list[list[Cell]] = [
        [f"{size} or more" if size == LARGEST_SIZE else str(size), len(own), *percentages(own)]
        for size, own in sorted(by_size.items())
    ]
    return Table("By the size of the gold tree", ["Gold steps", "Problems", *COLUMNS], rows, [])


def update_name(update: int) -> str:
    return f"PPO update {update}" if update else "warm start"


def percentages(problems: Sequence[Result]) -> list[float]:
    return list(mean_of(problems).figures.values())


def _bounds(values: np.ndarray) -> np.ndarray:
    """The 95% bootstrap interval of the mean over the first axis."""
    rng = np.random.default_rng(0)
    return np.percentile([rng.choice(values, len(values)).mean(0) for _ in range(RESAMPLES)], [2.5, 97.5], 0)


def _interval(values: np.ndarray, sign: str) -> str:
    low, high = _bounds(values)
    return f"{values.mean():{sign}.1f} ({low:{sign}.1f} to {high:{sign}.1f})"
