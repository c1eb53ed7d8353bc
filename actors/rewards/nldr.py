"""NLDR's reward and its ablations (Tables 6 and 7). Copying the hypothesis maximises them; see `guarded`."""

from collections.abc import Sequence
from dataclasses import dataclass

from actors.rewards.base import Attempt, StepReward
from entailment.errors import require
from reward_servers import natural_logic
from reward_servers.roles import Models, Pair, Role

ROLES: dict[str, tuple[Role, ...]] = {
    "eq5": natural_logic.ROLES,
    "fixed": (),
    "nli": (Role.NLI,),
    "llm": (Role.JUDGE,),
}


@dataclass(frozen=True)
class Nldr:
    """Scores each conclusion against the hypothesis."""

    score: str = "eq5"
    signed: bool = True
    """Negate the score of a step whose leaves are no gold node's. Without this, no gold tree is read."""
    unconnected: float = -0.5
    """With `signed`, what a step off the final tree earns."""

    def __post_init__(self) -> None:
        require(self.score in ROLES, f"reward.score must be one of {', '.join(ROLES)}.")

    @property
    def roles(self) -> tuple[Role, ...]:
        return ROLES[self.score]

    @property
    def needs_trees(self) -> bool:
        return self.signed

    def scores(self, pairs: Sequence[Pair], models: Models) -> list[float]:
        """The score of each (conclusion, hypothesis), from 0 to 1."""
        if self.score == "eq5":
            return [proof.eq5 for proof in natural_logic.prove(models, pairs)]
        return models.ask(self.roles[0], pairs) if self.roles else [1.0] * len(pairs)

    def __call__(self, attempts: Sequence[Attempt], models: Models) -> list[list[StepReward]]:
        asked = {
            (step.conclusion, problem.hypothesis): None
            for problem, tree in attempts
            for step, connected in zip(tree.steps, tree.connected, strict=True)
            if connected or not self.signed
        }
        scores = dict(zip(asked, self.scores(list(asked), models), strict=True))
        return [[self._reward(a, index, scores) for index in range(len(a.tree.steps))] for a in attempts]

    def _reward(self, attempt: Attempt, index: int, scores: dict[Pair, float]) -> StepReward:
        problem, tree = attempt
        if self.signed and not tree.connected[index]:
            return StepReward(self.unconnected, {"unconnected": 1})
        score = scores[tree.steps[index].conclusion, problem.hypothesis]
        if not self.signed:
            return StepReward(score, {self.score: score})
        gold = problem.gold
        sign = 1 if tree.leaves[len(tree.facts) + index] in gold.leaves[len(gold.facts) :] else -1
        return StepReward(sign * score, {self.score: score, "sign": sign})
