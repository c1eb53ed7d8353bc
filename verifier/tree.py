"""A tree's verdict, which needs every step."""

from collections.abc import Sequence
from typing import NamedTuple

from entailment.inference import inferences_of
from entailment.tree import Tree
from reward_servers.roles import Models
from verifier.step import SEARCH_THRESHOLD, StepVerdict, judge_steps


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
