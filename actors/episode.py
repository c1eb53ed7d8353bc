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
    """Each candidate's log-probability among all actions, before the top k are renormalised."""
    tokens: tuple[float, ...]


@dataclass(frozen=True)
class Transition:
    state: State
    candidates: tuple[Action, ...]
    """The top k actions. They travel with the sample, so that the learner renormalises over the same set."""
    chosen: int
    tokens: tuple[int, ...]
    """The conclusion that the policy wrote. A step that it chose as final has none."""
    value: float
    behaviour: LogProbabilities
    """Under the weights that sampled the step."""
    reference: LogProbabilities | None = None
    """Under the warm start's weights, if there is a KL penalty."""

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
