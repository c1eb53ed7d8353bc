"""The default reward, which padding and copying cannot raise."""

from collections.abc import Sequence

from actors.rewards.base import Attempt, StepReward
from entailment.matching import agreement, match_steps
from entailment.tree import wording
from modeling.lexicon import stems
from reward_servers import natural_logic
from reward_servers.roles import Models, Pair

MAXIMUM = 2.0


class Guarded:
    """An episode earns its tree's Leaves F1 plus Steps F1.

    A matched step counts as 0.5 + 0.5q, where q says how far its conclusion and the gold one entail each
    other in natural logic. So only the gold tree's own steps and words reach `MAXIMUM`.

    A step is paid its share at once, as if the rest of the tree will be right, and the last step settles the
    difference. Were a share to depend on later actions, those actions would never be charged for lowering it.
    """

    roles = natural_logic.ROLES
    needs_trees = True

    def __call__(self, attempts: Sequence[Attempt], models: Models) -> list[list[StepReward]]:
        matched = [_matched(attempt, hindsight) for hindsight in (False, True) for attempt in attempts]
        pairs = list(dict.fromkeys(q for own in matched for q in own.values() if isinstance(q, tuple)))
        known = dict(zip(pairs, equivalence(models, pairs), strict=True))
        qualities = [{i: known[q] if isinstance(q, tuple) else q for i, q in own.items()} for own in matched]
        return list(map(_payments, attempts, qualities, qualities[len(attempts) :]))


def equivalence(models: Models, pairs: Sequence[Pair]) -> list[float]:
    """The smaller of the length-normalised probabilities that either sentence entails the other."""
    proofs = natural_logic.prove(models, [*pairs, *((second, first) for first, second in pairs)])
    forward, backward = proofs[: len(pairs)], proofs[len(pairs) :]
    return [min(a.p_valid_per_edit, b.p_valid_per_edit) for a, b in zip(forward, backward, strict=True)]


def is_copy(conclusion: str, premises: Sequence[str], hypothesis: str) -> bool:
    """Whether it has just the content words of the hypothesis or a premise, or joins its premises."""
    repeats = any(set(stems(conclusion)) == set(stems(source)) for source in (hypothesis, *premises))
    return repeats or all(wording(premise) in wording(conclusion) for premise in premises)


def _matched(attempt: Attempt, hindsight: bool) -> dict[int, float | Pair]:
    """For each matched step its q, or its conclusion and the gold one if the servers have to compare them."""
    problem, tree = attempt
    found: dict[int, float | Pair] = {}
    for index, match in enumerate(match_steps(tree, problem.gold, hindsight=hindsight)):
        if match is None:
            continue
        step, gold = tree.steps[index], problem.gold.steps[match].conclusion
        if index == len(tree.steps) - 1:
            found[index] = 1.0  # A final step concludes the hypothesis, which the policy does not write.
        elif match == len(problem.gold.steps) - 1:
            found[index] = 0.0  # It should have been final. At best its words copy the hypothesis.
        elif wording(step.conclusion) == wording(gold):
            found[index] = 1.0
        elif is_copy(step.conclusion, [tree.sentences[p] for p in step.premises], problem.hypothesis):
            found[index] = 0.0
        else:
            found[index] = (step.conclusion, gold)
    return found


def _credit(q: float) -> float:
    return 0.5 + 0.5 * q


def _payments(attempt: Attempt, at_once: dict[int, float], in_the_end: dict[int, float]) -> list[StepReward]:
    """Both mappings give the q of each matched step: when it was taken, and in the finished tree."""
    tree, gold = attempt.tree, attempt.problem.gold
    rewards = [
        StepReward(_credit(at_once[index]) / len(gold.steps), {"q": at_once[index]})
        if index in at_once
        else StepReward(0.0)
        for index in range(len(tree.steps) - 1)
    ]
    leaves, steps = agreement(tree, gold, map(_credit, in_the_end.values()))
    paid = sum(reward.value for reward in rewards)
    return [*rewards, StepReward(leaves + steps - paid, {"leaves": leaves, "steps": steps, "paid": paid})]
