"""How far a tree agrees with a gold one, as the reward and the consensus search both measure it.

The reported metrics do not use this: `entailment.official` follows the official scorer to the letter.
"""

from collections.abc import Iterable
from typing import NamedTuple

from entailment.tree import Tree

UNALIGNED = -1


class Agreement(NamedTuple):
    leaves_f1: float
    steps_f1: float

    @property
    def total(self) -> float:
        return self.leaves_f1 + self.steps_f1


def agreement(tree: Tree, gold: Tree, credits: Iterable[float] | None = None) -> Agreement:
    """`credits` says how much each matched step counts, from 0 to 1. By default each counts in full."""
    if credits is None:
        credits = (match is not None for match in match_steps(tree, gold))
    ours, theirs = tree.leaves[-1], gold.leaves[-1]
    return Agreement(
        leaves_f1=2 * len(ours & theirs) / (len(ours) + len(theirs)),
        steps_f1=2 * sum(credits) / (len(tree.steps) + len(gold.steps)),
    )


def match_steps(tree: Tree, gold: Tree, *, hindsight: bool = True) -> list[int | None]:
    """For each step, the number of the gold step that has the same premises and is not yet taken, or None.

    A conclusion stands for the gold one with exactly its leaves. The official scorer settles for the nearest,
    which would pay a policy for wrapping a fact in a step of its own. With `hindsight`, an unconnected step
    matches only one that is unconnected in the gold tree too, so guesses on the side earn nothing.
    """
    aligned = list(range(len(tree.facts)))
    matches: list[int | None] = []
    for index, step in enumerate(tree.steps):
        premises = tuple(sorted(aligned[premise] for premise in step.premises))
        equal = [
            number
            for number, theirs in enumerate(gold.steps)
            if theirs.premises == premises
            and (not hindsight or gold.connected[number] == tree.connected[index])
            and number not in matches
        ]
        match = max(equal, key=lambda number: gold.steps[number].conclusion == step.conclusion, default=None)
        matches.append(match)
        aligned.append(_stands_for(tree, index, gold, aligned) if match is None else len(gold.facts) + match)
    return matches


def _stands_for(tree: Tree, index: int, gold: Tree, aligned: list[int]) -> int:
    """The gold sentence that an unmatched step's conclusion stands for in later steps."""
    leaves = tree.leaves[len(tree.facts) + index]
    for premise in tree.steps[index].premises:
        if tree.leaves[premise] == leaves:  # the step adds nothing, and so changes nothing
            return aligned[premise]
    return gold.leaves.index(leaves) if leaves in gold.leaves else UNALIGNED
