"""What actors produce and the learner consumes."""

from dataclasses import dataclass

from actors.rewards.base import StepReward
from entailment.problem import Problem
from entailment.state import Action, State
from entailment.tree import Tree
from policy.t5.text import Prompt, deduction_prompt


@dataclass(frozen=True)
class LogProbabilities:
    candidates: tuple[float, ...]
    """Among all actions, before the top k are renormalised."""
    tokens: tuple[float, ...]


@dataclass(frozen=True)
class Transition:
    state: State
    candidates: tuple[Action, ...]
    """They travel with the sample, so that the learner renormalises over the same set."""
    chosen: int
    tokens: tuple[int, ...]
    """Of the conclusion. A final step has none."""
    value: float
    behaviour: LogProbabilities
    reference: LogProbabilities | None = None
    """Under the warm start, if there is a KL penalty."""

    @property
    def action(self) -> Action:
        return self.candidates[self.chosen]

    @property
    def prompt(self) -> Prompt:
        return deduction_prompt(self.state, self.action)


@dataclass(frozen=True)
class Episode:
    problem: Problem
    tree: Tree
    transitions: list[Transition]
    rewards: list[StepReward]

    @property
    def total(self) -> float:
        return sum(reward.value for reward in self.rewards)
