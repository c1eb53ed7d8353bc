"""A reward that needs no gold tree: the verifier judges each step, and the tree as a whole."""

from collections.abc import Sequence
from dataclasses import dataclass

from actors.rewards.base import Attempt, StepReward
from actors.rewards.guarded import Guarded, is_copy
from entailment.errors import require
from entailment.inference import Inference, from_leaves, inferences_of
from reward_servers.roles import Models, Role
from verifier.step import StepVerdict, judge_steps


@dataclass(frozen=True)
class Valid:
    """An episode earns the margin by which its tree's weakest step passes, less a share for each fault.

    It is all paid at the end, so a tree that fails earns nothing however short or long it is. A step's own
    verdict is its `quality`, which guides learning but is no part of the return.
    """

    fee: float = 0.2
    """The share that a fault costs: a wasted step, or a needless, reused or third premise."""
    gold: float = 0.0
    """The weight of `guarded`, which is added where a problem has a gold tree."""

    def __post_init__(self) -> None:
        require(0 <= self.fee < 1, "reward.fee must be at least 0 and below 1.")
        require(self.gold >= 0, "reward.gold must not be negative.")

    @property
    def roles(self) -> tuple[Role, ...]:
        return (Role.VERIFIER, *(Guarded.roles if self.gold else ()))

    def __call__(self, attempts: Sequence[Attempt], models: Models) -> list[list[StepReward]]:
        verdicts = _judged(models, [step for _, tree in attempts for step in inferences_of(tree)])
        weakest = [_weakest(attempt, verdicts) for attempt in attempts]
        wholes = [from_leaves(tree) for _, tree in attempts]
        verdicts |= _judged(models, [one for one, p in zip(wholes, weakest, strict=True) if p])
        rewards = [self._payments(*one, verdicts) for one in zip(attempts, weakest, strict=True)]
        with_trees = [n for n, (problem, _) in enumerate(attempts) if self.gold and problem.has_tree]
        if with_trees:
            for n, added in zip(
                with_trees, Guarded()([attempts[n] for n in with_trees], models), strict=True
            ):
                rewards[n] = list(map(self._with_gold, rewards[n], added, strict=True))
        return rewards

    def _payments(
        self, attempt: Attempt, weakest: float, verdicts: dict[Inference, StepVerdict]
    ) -> list[StepReward]:
        (problem, tree), rewards = attempt, []
        uses = [premise for step in tree.steps for premise in step.premises]
        faults = len(uses) - len(set(uses))
        for index, step in enumerate(inferences_of(tree)):
            p, width = _holding(verdicts[step], problem.exhaustive), max(0, len(step.premises) - 2)
            is_last = index == len(tree.steps) - 1
            futile = not is_last and (not tree.connected[index] or _adds_nothing(step, problem.hypothesis))
            faults += width + futile
            rewards.append(
                StepReward(
                    0.0, {"p_valid": verdicts[step].p_valid}, 0.0 if futile else p * (1 - self.fee) ** width
                )
            )
        support = 0.0
        if weakest:
            whole = verdicts[from_leaves(tree)]
            # Loose steps may each pass while their errors add up. Proved ones cannot.
            support = weakest if weakest == 1 else min(weakest, _margin(whole))
            faults += 0 if problem.exhaustive else len(whole.idle)
        last = rewards.pop()
        breakdown = last.breakdown | {"support": support, "faults": faults}
        return [*rewards, StepReward(support * (1 - self.fee) ** faults, breakdown, last.quality)]

    def _with_gold(self, own: StepReward, gold: StepReward) -> StepReward:
        return StepReward(own.value + self.gold * gold.value, own.breakdown | gold.breakdown, own.quality)


def _judged(models: Models, steps: Sequence[Inference]) -> dict[Inference, StepVerdict]:
    distinct = list(dict.fromkeys(steps))
    return dict(zip(distinct, judge_steps(models, distinct), strict=True))


def _holding(verdict: StepVerdict, exhaustive: bool) -> float:
    """Where every fact must be used, some may be idle wherever they stand."""
    return 0.0 if verdict.idle and not exhaustive else _margin(verdict)


def _margin(verdict: StepVerdict) -> float:
    """From 0 to 1. A refused step gets nothing, or a short guess would pay better than a long attempt."""
    return max(0.0, (verdict.p_valid - verdict.threshold) / (1 - verdict.threshold))


def _weakest(attempt: Attempt, verdicts: dict[Inference, StepVerdict]) -> float:
    problem, tree = attempt
    return min(_holding(verdicts[step], problem.exhaustive) for step in inferences_of(tree.pruned()))


def _adds_nothing(step: Inference, hypothesis: str) -> bool:
    return len(step.premises) == 1 or is_copy(step.conclusion, step.premises, hypothesis)
