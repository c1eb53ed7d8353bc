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


@runtime_checkable
class Reward(Protocol):
    @property
    def roles(self) -> Sequence[Role]:
        """The servers that this reward asks."""

    def __call__(self, attempts: Sequence[Attempt], models: Models) -> list[list[StepReward]]:
        """A reward for each step of each attempt."""
