"""From a hypothesis and its facts to an answer: exact deduction where it reaches, and else the policy."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from entailment.sentences import plain
from entailment.state import State
from entailment.tree import Step, Tree
from reward_servers.logic.deduction import Derivation, Outcome, denial_of, derive
from reward_servers.roles import Models
from search.repair import Repair, flattened
from search.solver import Solver
from treeward.proving.explanation import Answer
from verifier.conflict import denied_by
from verifier.negation import denies
from verifier.tree import JudgedTree, judge_trees

MOST_FACTS = 100
"""That exact deduction reads. Of more, it reads those that the retriever keeps."""


class Finding(NamedTuple):
    answer: Answer
    judged: JudgedTree
    """The tree of the hypothesis, or if that is refuted, of its denial."""
    conflict: tuple[int, ...] = ()
    """Facts that cannot all be true."""


@dataclass(frozen=True)
class Answering:
    solver: Solver
    models: Models
    corpus: dict[str, str]
    """Each sentence by its plain spelling."""
    always_searches: bool
    """A user who names a policy or a search gets its tree wherever that is a proof."""

    def __call__(self, starts: Sequence[State]) -> list[Finding]:
        exact = {one: derive(one.facts, one.hypothesis) for one in starts if 0 < len(one.facts) <= MOST_FACTS}
        findings = {start: self._exact(start, derivation) for start, derivation in exact.items()}
        wanted = [one for one in dict.fromkeys(starts) if self._needs_search(findings.get(one))]
        for start, judged in zip(wanted, self._searched(wanted), strict=True):
            if start not in exact:
                offered = replace(start, facts=judged.tree.facts)
                findings[start] = self._exact(offered, derive(offered.facts, offered.hypothesis))
            findings[start] = self._joined(findings[start], judged)
        return [finding for start in starts if (finding := findings[start])]

    def _needs_search(self, exact: Finding | None) -> bool:
        return exact is None or (self.always_searches and exact.answer is Answer.SUPPORTED)

    def _exact(self, start: State, derivation: Derivation) -> Finding | None:
        """Its steps go through the verifier like any others."""
        if derivation.outcome is Outcome.OPEN:
            return None
        used = tuple(sorted(derivation.used))
        (judged,) = judge_trees(
            self.models, [Tree(start.facts, derivation.steps or (Step(used, start.hypothesis),))]
        )
        if derivation.outcome is Outcome.CONTRADICTORY:
            return Finding(Answer.CONTRADICTORY, judged, used)
        if derivation.outcome is Outcome.REFUTED:
            return _unless_denied(Answer.REFUTED, judged) if judged.holds else None
        leaves_some = start.exhaustive and len(used) < len(start.facts)
        return _unless_denied(Answer.SUPPORTED, judged) if judged.holds and not leaves_some else None

    def _searched(self, starts: Sequence[State]) -> list[JudgedTree]:
        if not starts:
            return []
        trees = [tree.pruned() for tree, _ in self.solver([self.solver.narrowed(start) for start in starts])]
        narrowed = [replace(start, facts=tree.facts) for start, tree in zip(starts, trees, strict=True)]
        return [
            judged._replace(tree=judged.tree.over(self._offered(start, judged.tree)))
            for start, judged in zip(starts, self._repair(narrowed, trees), strict=True)
        ]

    def _offered(self, start: State, tree: Tree) -> list[str]:
        """The facts that the search saw, and any that states or denies the hypothesis in its own words."""
        direct = [fact for fact in start.facts if fact == start.hypothesis or denies(fact, start.hypothesis)]
        return list(dict.fromkeys([*tree.facts, *direct, *filter(None, [self.corpus.get(start.hypothesis)])]))

    def _joined(self, exact: Finding | None, searched: JudgedTree) -> Finding:
        if exact:
            is_proof = exact.answer is Answer.SUPPORTED and searched.holds and searched.confidence == 1
            return exact._replace(judged=searched) if is_proof else exact
        if searched.holds:
            return _unless_denied(Answer.SUPPORTED, searched)
        refutation = self._refutation(searched)
        return _unless_denied(Answer.REFUTED, refutation) if refutation else Finding(Answer.UNKNOWN, searched)

    def _refutation(self, judged: JudgedTree) -> JudgedTree | None:
        """The policy seeks the same facts for a sentence as for its denial, so its tree is asked both."""
        tree, hypothesis = judged.tree, judged.tree.steps[-1].conclusion
        direct = [
            Step((n,), hypothesis) for n, fact in enumerate(tree.facts) if denies(plain(fact), hypothesis)
        ]
        candidates = judge_trees(
            self.models, [*(Tree(tree.facts, (one,)) for one in direct), tree, flattened(tree)]
        )
        denials = [
            replace(one, steps=(*one.steps[:-1], replace(one.steps[-1], conclusion=denial_of(hypothesis))))
            for one, verdicts in candidates
            if verdicts[-1].name == "invalid"
        ]
        start = State(denial_of(hypothesis), tree.facts, exhaustive=False)
        return next(
            filter(None, self._repair.mended([start] * len(denials), judge_trees(self.models, denials))), None
        )

    @property
    def _repair(self) -> Repair:
        return Repair(self.solver.models.policy, self.models)


def _unless_denied(answer: Answer, judged: JudgedTree) -> Finding:
    conflict = denied_by(judged.tree)
    return Finding(Answer.CONTRADICTORY if conflict else answer, judged, conflict)
