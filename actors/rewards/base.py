"""What every reward is given and gives back. A user's own needs no more than this."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol, runtime_checkable

from entailment.problem import Problem
from entailment.tree import Tree
from reward_servers.roles import Models, Role


class Attempt(NamedTuple):
    problem: Problem
    tree: Tree
    """It holds the problem's facts and every step that was taken, whether or not the final step needs it."""


@dataclass(frozen=True)
class StepReward:
    value: float
    breakdown: dict[str, float] = field(default_factory=dict)
    """Named parts of the value, which are shown in the run's `episodes.jsonl`."""
    quality: float = 0.0
    """How good the step is in itself. It adds to this step's advantage alone, and not to the return."""


@runtime_checkable
class Reward(Protocol):
    """One that has a true attribute `needs_trees` is given only problems with a gold tree."""

    @property
    def roles(self) -> Sequence[Role]:
        """The servers that this reward asks."""

    def __call__(self, attempts: Sequence[Attempt], models: Models) -> list[list[StepReward]]:
        """A reward for each step of each attempt."""
