"""The papers' seven-column tables, with bootstrap intervals."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from entailment.dataset import Split
from entailment.metrics import COLUMNS, Metrics
from treeward.table import Cell, Table

RESAMPLES = 2000
LARGEST_SIZE = 5


def metric_table(
    split: Split, similarity: str, results: Mapping[str, Sequence[Metrics]], returns: Sequence[float] = ()
) -> Table:
    """A row for each named result. Later rows are compared with the first, problem by problem."""
    rows: list[list[Cell]] = [[name, *percentages(problems)] for name, problems in results.items()]
    for row, train_return in zip(rows, returns, strict=False):
        row.append(f"{train_return:.3f}")
    steps = {name: np.array([100 * m.steps.f1 for m in problems]) for name, problems in results.items()}
    (first, baseline), *others = steps.items()
    notes = ["Steps F1 with 95% bootstrap intervals:", f"- {first}: {_interval(baseline, '')}"]
    notes += [f"- {name}, less {first}: {_interval(own - baseline, '+')}" for name, own in others]
    header = ["", *COLUMNS, *(["Train return"] if returns else [])]
    return Table(_title(split, similarity), header, rows, [*notes, *("", *_caveat(similarity))])


def interval_table(split: Split, similarity: str, name: str, problems: Sequence[Metrics]) -> Table:
    """One result, with the interval of every figure."""
    low, high = _bounds(100 * np.array([problem.columns for problem in problems])).tolist()
    rows: list[list[Cell]] = [[name, *percentages(problems)], ["95% from", *low], ["95% to", *high]]
    return Table(_title(split, similarity), ["", *COLUMNS], rows, _caveat(similarity))


def size_table(split: Split, problems: Sequence[Metrics]) -> Table:
    by_size = defaultdict(list)
    for row, metrics in zip(split.gold, problems, strict=True):
        by_size[min(len(row.proof), LARGEST_SIZE)].append(metrics)
    rows: list[list[Cell]] = [
        [f"{size} or more" if size == LARGEST_SIZE else str(size), len(own), *percentages(own)]
        for size, own in sorted(by_size.items())
    ]
    return Table("By the size of the gold tree", ["Gold steps", "Problems", *COLUMNS], rows, [])


def percentages(problems: Sequence[Metrics]) -> list[float]:
    return [100 * value for value in Metrics.mean(problems).columns]


def _title(split: Split, similarity: str) -> str:
    return f"Task {split.task} {split.name}, {len(split.given)} problems, similarity {similarity}"


def _caveat(similarity: str) -> list[str]:
    caveat = f"With {similarity}, Intermediates and Overall are not comparable with published figures."
    return [] if similarity == "bleurt" else [caveat]


def _bounds(values: np.ndarray) -> np.ndarray:
    """Of the mean over the first axis."""
    rng = np.random.default_rng(0)
    return np.percentile([rng.choice(values, len(values)).mean(0) for _ in range(RESAMPLES)], [2.5, 97.5], 0)


def _interval(values: np.ndarray, sign: str) -> str:
    low, high = _bounds(values)
    return f"{values.mean():{sign}.1f} ({low:{sign}.1f} to {high:{sign}.1f})"
