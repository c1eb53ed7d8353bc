"""The tree that agrees most with the policy's other likely trees: minimum Bayes risk over a beam."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from entailment.matching import agreement
from entailment.state import Action, State
from entailment.tree import Tree
from policy.actions import Candidate
from policy.model import Policy
from search.branch import Branch, Move
from search.writing import ConclusionWriter

VOTERS = 16
"""How many of the likeliest trees are compared, each with every other."""


class Path(NamedTuple):
    logp: float
    state: State


class Extension(NamedTuple):
    logp: float
    state: State
    action: Action


def likely_trees(policy: Policy, starts: Sequence[State], beam: int, margin: float) -> list[list[Path]]:
    """For each start, every complete state that the beam meets."""
    beams, write = [[Path(0.0, start)] for start in starts], ConclusionWriter(policy)
    complete: list[list[Path]] = [[] for _ in starts]
    while states := [path.state for paths in beams for path in paths]:
        proposed = {
            s: one.candidates for s, one in zip(states, policy.propose(states, beam + 2), strict=True)
        }
        going = []
        for paths, done in zip(beams, complete, strict=True):
            ranked = _extensions(paths, proposed)
            done += [Path(one.logp, one.state.after(one.action)) for one in ranked if one.action.final]
            floor = max([path.logp for path in done] + [one.logp for one in ranked[:1]]) - margin
            going.append([one for one in ranked if not one.action.final and one.logp >= floor][:beam])
        texts = iter(write([(Branch(one.state), Move.of(one.action)) for own in going for one in own]))
        beams = [[Path(one.logp, one.state.after(one.action, next(texts))) for one in own] for own in going]
    return complete


def most_agreed(paths: Sequence[Path], step_bonus: float) -> Tree:
    """The tree with the highest expected Leaves F1 plus Steps F1, supposing that one of these is gold."""
    likeliest = sorted(paths, key=lambda path: -path.logp)[:VOTERS]
    trees = [path.state.tree.pruned() for path in likeliest]
    chances = softmax([p.logp + step_bonus * len(t.steps) for p, t in zip(likeliest, trees, strict=True)])
    return max(trees, key=lambda tree: chances @ [agreement(tree, other).total for other in trees])


def _extensions(paths: Sequence[Path], proposed: dict[State, list[Candidate]]) -> list[Extension]:
    """The paths' next steps, likeliest first. Orders of the same steps pool their probability."""
    pooled: dict[Hashable, Extension] = {}
    for so_far, state in paths:
        for action, logp in proposed[state]:
            shape, own = _shape(state, action), Extension(so_far + logp, state, action)
            if first := pooled.get(shape):
                own = first._replace(logp=float(np.logaddexp(first.logp, own.logp)))
            pooled[shape] = own
    return sorted(pooled.values(), key=lambda one: -one.logp)


def _shape(state: State, action: Action) -> Hashable:
    """The tree after the action, whatever the order of its steps and the words of its conclusions."""
    nodes: list[Hashable] = list(range(len(state.facts)))
    for premises in (*(step.premises for step in state.steps), action.premises):
        nodes.append(frozenset(nodes[premise] for premise in premises))
    return frozenset(nodes[len(state.facts) :]), nodes[-1] if action.final else None
