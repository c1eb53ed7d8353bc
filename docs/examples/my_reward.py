"""A reward of your own.

PYTHONPATH=docs/examples treeward train reward._target_=my_reward.StepEntailment
"""

from collections.abc import Sequence
from dataclasses import dataclass

from actors.rewards.base import Attempt, StepReward
from reward_servers.roles import Models, Role


@dataclass(frozen=True)
class StepEntailment:
    """Pays each step the probability that its premises entail its conclusion, less a fee."""

    fee: float = 0.5
    roles = (Role.NLI,)

    def __call__(self, attempts: Sequence[Attempt], models: Models) -> list[list[StepReward]]:
        questions = [
            (". ".join(tree.sentences[premise] for premise in step.premises), step.conclusion)
            for _, tree in attempts
            for step in tree.steps
        ]
        rewards = (StepReward(p - self.fee, {"entailment": p}) for p in models.ask(Role.NLI, questions))
        return [[next(rewards) for _ in tree.steps] for _, tree in attempts]
