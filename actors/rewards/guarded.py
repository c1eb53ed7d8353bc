"""The default reward, which padding and copying cannot raise."""

from collections.abc import Sequence

from actors.rewards.base import Attempt, StepReward
from actors.rewards.matching import match_steps
from entailment.tree import Tree, wording
from reward_servers import natural_logic
from reward_servers.roles import Models, Pair

MAXIMUM = 2.0


class Guarded:
    """Each step earns its share of the tree's Leaves F1 plus Steps F1.

    A matched step counts as 0.5 + 0.5q, where q says how far its conclusion and the gold one entail each
    other in natural logic. So only the gold tree's own steps and words reach `MAXIMUM`.
    """

    roles = natural_logic.ROLES

    def __call__(self, attempts: Sequence[Attempt], models: Models) -> list[list[StepReward]]:
        matched = [_matched(attempt) for attempt in attempts]
        pairs = list(dict.fromkeys(q for own in matched for q in own.values() if isinstance(q, tuple)))
        qualities = dict(zip(pairs, equivalence(models, pairs), strict=True))
        return [
            _shares(attempt, {index: qualities[q] if isinstance(q, tuple) else q for index, q in own.items()})
            for attempt, own in zip(attempts, matched, strict=True)
        ]


def equivalence(models: Models, pairs: Sequence[Pair]) -> list[float]:
    """The smaller of the length-normalised probabilities that either sentence entails the other."""
    proofs = natural_logic.prove(models, [*pairs, *((second, first) for first, second in pairs)])
    forward, backward = proofs[: len(pairs)], proofs[len(pairs) :]
    return [min(a.p_valid_per_edit, b.p_valid_per_edit) for a, b in zip(forward, backward, strict=True)]


def is_copy(conclusion: str, premises: Sequence[str], hypothesis: str) -> bool:
    """Whether the conclusion repeats the hypothesis or a premise, or strings its premises together."""
    ours, theirs = wording(conclusion), [wording(premise) for premise in premises]
    return ours in (wording(hypothesis), *theirs) or all(premise in ours for premise in theirs)


def _matched(attempt: Attempt) -> dict[int, float | Pair]:
    """For each matched step its q, or the two conclusions if it takes models to tell."""
    problem, tree = attempt
    found: dict[int, float | Pair] = {}
    for index, match in enumerate(match_steps(tree, problem.gold)):
        if match is None:
            continue
        step, gold = tree.steps[index], problem.gold.steps[match].conclusion
        if index == len(tree.steps) - 1:
            found[index] = 1.0  # the final step's words are not the policy's
        elif match == len(problem.gold.steps) - 1:
            found[index] = 0.0  # it should have been final, and its best words would copy the hypothesis
        elif wording(step.conclusion) == wording(gold):
            found[index] = 1.0
        elif is_copy(step.conclusion, [tree.sentences[p] for p in step.premises], problem.hypothesis):
            found[index] = 0.0
        else:
            found[index] = (step.conclusion, gold)
    return found


def _shares(attempt: Attempt, qualities: dict[int, float]) -> list[StepReward]:
    tree, gold = attempt.tree, attempt.problem.gold
    per_leaf = 2 / (len(tree.leaves[-1]) + len(gold.leaves[-1]))
    per_step = 2 / (len(tree.steps) + len(gold.steps))
    rewards = []
    for index, new in enumerate(_new_leaves(tree)):
        leaves = per_leaf * len(new & gold.leaves[-1])
        steps = per_step * (0.5 + 0.5 * qualities[index]) if index in qualities else 0.0
        quality = {"q": qualities[index]} if index in qualities else {}
        rewards.append(StepReward(leaves + steps, {"leaves": leaves, "steps": steps, **quality}))
    return rewards


def _new_leaves(tree: Tree) -> list[set[int]]:
    """For each step, the leaves that it is the first to bring into the final tree."""
    waiting, new = set(tree.leaves[-1]), []
    for step, connected in zip(tree.steps, tree.connected, strict=True):
        new.append(waiting.intersection(step.premises) if connected else set())
        waiting -= new[-1]
    return new
