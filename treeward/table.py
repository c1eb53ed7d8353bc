"""The papers' seven-column table, with bootstrap intervals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from entailment.dataset import Split
from entailment.metrics import Metrics

COLUMNS = ("Leaves F1", "All", "Steps F1", "All", "Interm. F1", "All", "Overall")
RESAMPLES = 2000


@dataclass(frozen=True)
class Table:
    title: str
    header: list[str]
    rows: list[list[str]]
    notes: list[str]

    def markdown(self) -> str:
        """Aligned, so that it reads in a terminal and pastes into a document."""
        widths = [max(3, *map(len, column)) for column in zip(self.header, *self.rows, strict=True)]
        rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
        lines = [
            f"| {' | '.join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])])} |"
            for first, *rest in (self.header, rule, *self.rows)
        ]
        return "\n".join([self.title, "", *lines, "", *self.notes])


def metric_table(
    split: Split, similarity: str, results: Mapping[str, Sequence[Metrics]], returns: Sequence[float] = ()
) -> Table:
    """A row for each named result. Later rows are compared with the first, problem by problem."""
    header, rows = ["", *COLUMNS, *(["Train return"] if returns else [])], []
    steps = {name: np.array([100 * m.steps.f1 for m in problems]) for name, problems in results.items()}
    (first, baseline), *others = steps.items()
    for index, (name, problems) in enumerate(results.items()):
        figures = [f"{100 * value:.1f}" for value in Metrics.mean(problems).columns]
        rows.append([name, *figures, *([f"{returns[index]:.3f}"] if returns else [])])
    notes = ["Steps F1 with 95% bootstrap intervals:", f"- {first}: {_interval(baseline, '')}"]
    notes += [f"- {name}, less {first}: {_interval(own - baseline, '+')}" for name, own in others]
    if similarity != "bleurt":
        notes += [
            "",
            f"With {similarity}, Intermediates and Overall are not comparable with published figures.",
        ]
    title = f"Task {split.task} {split.name}, {len(split.given)} problems, similarity {similarity}"
    return Table(title, header, rows, notes)


def _interval(values: np.ndarray, sign: str) -> str:
    rng = np.random.default_rng(0)
    low, high = np.percentile([rng.choice(values, len(values)).mean() for _ in range(RESAMPLES)], [2.5, 97.5])
    return f"{values.mean():{sign}.1f} ({low:{sign}.1f} to {high:{sign}.1f})"
