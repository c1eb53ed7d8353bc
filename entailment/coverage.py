"""How well a choice from a corpus covers the gold trees."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from entailment.rows import Row
from entailment.tree import wording


@dataclass(frozen=True)
class Coverage:
    """Means over the problems, as fractions."""

    all_leaves: float
    """Every gold leaf is offered, ignoring case and punctuation."""
    all_leaves_verbatim: float
    """The official scorer accepts a leaf only letter for letter."""
    recall: float


def coverage(offered: Sequence[Iterable[str]], gold: Sequence[Row]) -> Coverage:
    figures = []
    for sentences, row in zip(map(set, offered), gold, strict=True):
        leaves = {row.facts[name] for step in row.proof for name in step.premises if name in row.facts}
        worded = set(map(wording, sentences))
        found = [wording(leaf) in worded for leaf in leaves]
        figures.append((all(found), leaves <= sentences, fmean(found)))
    return Coverage(*map(fmean, zip(*figures, strict=True)))
