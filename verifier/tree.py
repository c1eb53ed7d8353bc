"""A tree's verdict, which needs every step."""

from collections.abc import Sequence
from typing import NamedTuple

from entailment.inference import from_leaves, inferences_of
from entailment.tree import Tree
from reward_servers.roles import Models
from verifier.step import SEARCH_THRESHOLD, StepVerdict, judge_steps

FLOOR = 0.5
"""The least probability that a tree's leaves give its hypothesis at once. Each of several loose steps may
pass while their errors add up, and a search finds such chains."""


class JudgedTree(NamedTuple):
    tree: Tree
    steps: tuple[StepVerdict, ...]

    @property
    def first_bad(self) -> int | None:
        return next((number for number, step in enumerate(self.steps) if not step.holds), None)

    @property
    def holds(self) -> bool:
        return self.first_bad is None

    @property
    def confidence(self) -> float:
        """That of the weakest step."""
        return min(step.p_valid for step in self.steps)


def judge_trees(models: Models, trees: Sequence[Tree]) -> list[JudgedTree]:
    """For trees that a search has found."""
    steps = [step for tree in trees for step in inferences_of(tree)]
    verdicts = iter(judge_steps(models, steps, SEARCH_THRESHOLD))
    return [JudgedTree(tree, tuple(next(verdicts) for _ in tree.steps)) for tree in trees]


def supported(models: Models, judged: Sequence[JudgedTree]) -> list[bool]:
    """Whether each holds, and is either proved throughout or has leaves that reach `FLOOR`."""
    loose = [one.tree for one in judged if one.holds and one.confidence < 1]
    wholes = dict(zip(loose, judge_steps(models, list(map(from_leaves, loose))), strict=True))
    return [one.holds and (one.confidence == 1 or wholes[one.tree].p_valid >= FLOOR) for one in judged]
