"""Mending a tree in which the verifier refuses a step."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from entailment.inference import Inference, from_leaves
from entailment.state import State
from entailment.tree import Step, Tree, wording
from modeling.lexicon import stems
from policy.model import Policy
from reward_servers.roles import Models
from search.branch import Branch, Move
from search.writing import ConclusionWriter
from verifier.step import SEARCH_THRESHOLD, judge_steps
from verifier.tree import JudgedTree, judge_trees, supported

MOST_PREMISES = 6
"""Of a step that merging makes. The verifier has learned from none larger."""
ALTERNATIVES = 3
"""Actions that are tried in each state, when the tree is built again."""


@dataclass(frozen=True)
class Repair:
    policy: Policy
    models: Models

    def __call__(self, starts: Sequence[State], trees: Sequence[Tree]) -> list[JudgedTree]:
        """For each start a tree that holds, or else the given one, or the one step that it amounts to."""
        given = judge_trees(self.models, trees)
        found = self.mended(starts, given)
        again = [number for number, tree in enumerate(found) if tree is None]
        rebuilt = judge_trees(self.models, self._rebuilt([starts[number] for number in again]))
        for number, tree in zip(again, self.mended([starts[n] for n in again], rebuilt), strict=True):
            found[number] = tree
        return [tree or self._refused(first) for tree, first in zip(found, given, strict=True)]

    def _refused(self, judged: JudgedTree) -> JudgedTree:
        return judge_trees(self.models, [flattened(judged.tree)])[0] if judged.holds else judged

    def mended(self, starts: Sequence[State], judged: Sequence[JudgedTree]) -> list[JudgedTree | None]:
        """Changes that need no new sentence, one at a time, until the tree holds or none is left."""
        found: list[JudgedTree | None] = [None] * len(starts)
        current, seen = dict(enumerate(judged)), {(number, one.tree) for number, one in enumerate(judged)}
        while current:
            holding = {n: one for n, one in current.items() if one.holds and _copy(one.tree) is None}
            for number, holds in zip(holding, supported(self.models, list(holding.values())), strict=True):
                found[number] = holding[number] if holds else None
            changed = {n: _changed(one, starts[n]) for n, one in current.items() if n not in holding}
            new = {n: tree for n, tree in changed.items() if tree and (n, tree) not in seen}
            seen.update(new.items())
            current = dict(zip(new, judge_trees(self.models, list(new.values())), strict=True))
        return found

    def _rebuilt(self, starts: Sequence[State]) -> list[Tree]:
        """In each state the likeliest action that the verifier accepts, or else the likeliest of all."""
        states, write = list(starts), ConclusionWriter(self.policy)
        while going := [number for number, state in enumerate(states) if not state.done]:
            proposals = self.policy.propose([states[number] for number in going], ALTERNATIVES)
            tried = [
                (n, one.action) for n, own in zip(going, proposals, strict=True) for one in own.candidates
            ]
            texts = write([(Branch(states[number]), Move.of(action)) for number, action in tried])
            children = [states[n].after(action, text) for (n, action), text in zip(tried, texts, strict=True)]
            verdicts = judge_steps(self.models, list(map(_last_step, children)), SEARCH_THRESHOLD)
            ranked = sorted(zip(tried, children, verdicts, strict=True), key=lambda one: not one[2].holds)
            for (number, _), child, _ in reversed(ranked):
                states[number] = child
        return [state.tree.pruned() for state in states]


def flattened(tree: Tree) -> Tree:
    return Tree(tree.facts, (Step(tuple(sorted(tree.leaves[-1])), tree.steps[-1].conclusion),))


def _last_step(state: State) -> Inference:
    step = state.steps[-1]
    return Inference(tuple(state.sentences[premise] for premise in step.premises), step.conclusion)


def _changed(judged: JudgedTree, start: State) -> Tree | None:
    """An idle premise is dropped, and a refused step hands its premises to the step that used it."""
    tree, index = judged.tree, judged.first_bad
    if index is None:
        return _merged(tree, _copy(tree) or 0)
    step, verdict, count = tree.steps[index], judged.steps[index], len(tree.facts)
    if verdict.follows:
        kept = tuple(premise for n, premise in enumerate(step.premises) if n not in verdict.idle)
        return None if start.exhaustive else _with_premises(tree, {index: kept})
    if index < len(tree.steps) - 1:
        return _merged(tree, count + index)
    if step.premises[-1] >= count:
        return _merged(tree, step.premises[-1])
    return _completed(tree)


def _copy(tree: Tree) -> int | None:
    """A conclusion that can go, because it repeats its step's one premise, or the next step repeats it."""
    count = len(tree.facts)
    for sentence, step in enumerate(tree.steps, count):
        if len(step.premises) == 1 and wording(tree.sentences[step.premises[0]]) == wording(step.conclusion):
            if sentence < len(tree.sentences) - 1:
                return sentence
            return step.premises[0] if step.premises[0] >= count else None
    return None


def _merged(tree: Tree, sentence: int) -> Tree | None:
    index = sentence - len(tree.facts)
    wider = {
        parent: tuple(sorted({*tree.steps[parent].premises, *tree.steps[index].premises} - {sentence}))
        for parent in tree.parents(index)
    }
    return _with_premises(tree, wider) if max(map(len, wider.values())) <= MOST_PREMISES else None


def _completed(tree: Tree) -> Tree | None:
    """A tree of one step, with the fact that brings most of the words which its premises lack."""
    premises, conclusion = from_leaves(tree)
    lacking = set(stems(conclusion)).difference(*map(stems, premises))
    gains = [len(lacking.intersection(stems(fact))) for fact in tree.facts]
    if not any(gains) or len(premises) >= MOST_PREMISES:
        return None
    return _with_premises(tree, {0: tuple(sorted({*tree.steps[0].premises, gains.index(max(gains))}))})


def _with_premises(tree: Tree, premises: dict[int, tuple[int, ...]]) -> Tree:
    steps = (
        replace(step, premises=premises.get(index, step.premises)) for index, step in enumerate(tree.steps)
    )
    return Tree(tree.facts, tuple(steps)).pruned()
