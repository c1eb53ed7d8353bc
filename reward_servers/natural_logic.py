"""The prover: chunk, align, relate, project, and run the automaton (NLDR 3.2)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from reward_servers.logic.alignment import Alignment, Edit
from reward_servers.logic.proof import NO_PROOF, JudgedEdit, Proof, Step, run_automata
from reward_servers.logic.relations import Relation, certain
from reward_servers.logic.sentence import Sentence
from reward_servers.logic.words import OPERATORS, PREPOSITIONS, SUBORDINATORS, word_set, words
from reward_servers.roles import Models, Question, Role

__all__ = ["ROLES", "Proof", "Step", "prove"]

ROLES = (Role.CHUNKER, Role.ALIGNMENT, Role.RELATION, Role.MONOTONICITY)

MOVE_TRUST = 0.45
"""Natural logic has no rule for moving an argument: below a half, so a move is never enough for `valid`."""
_ADJUNCT_OPENERS = (PREPOSITIONS | SUBORDINATORS) - word_set("of by to from than as")


@dataclass(frozen=True)
class _Change:
    """An edit in words, with the questions that it raises."""

    kind: str
    phrases: tuple[str, str]
    context: Question | None

    @property
    def needs_relation(self) -> bool:
        return self.kind != "keep" and self.phrases[0] != self.phrases[1]

    @property
    def edits_operator(self) -> bool:
        return self.kind != "keep" and not OPERATORS.isdisjoint(" ".join(self.phrases).split())


def prove(models: Models, pairs: Sequence[tuple[str, str]]) -> list[Proof]:
    """A proof for each (premise, conclusion), from at most one question batch for each role."""
    differing = [pair for pair in dict.fromkeys(pairs) if _worth_aligning(*pair)]
    chunks = _answers(models, Role.CHUNKER, ((text,) for pair in differing for text in pair))
    sentences = {text: Sentence(answer) for (text,), answer in chunks.items()}
    alignments = [Alignment(sentences[premise], sentences[conclusion]) for premise, conclusion in differing]

    embedded = _answers(models, Role.ALIGNMENT, ((p,) for alignment in alignments for p in alignment.phrases))
    vectors = {phrase: np.asarray(vector) for (phrase,), vector in embedded.items()}
    scripts = [_in_proof_order([_describe(a, edit) for edit in a.edits(vectors)]) for a in alignments]

    changes = [change for script in scripts for change in script]
    relations = _answers(models, Role.RELATION, (c.phrases for c in changes if c.needs_relation))
    polarities = _answers(models, Role.MONOTONICITY, (c.context for c in changes if c.context))
    proofs = {
        pair: run_automata([_judge(change, relations, polarities) for change in script])
        for pair, script in zip(differing, scripts, strict=True)
    }
    return [proofs.get(pair) or _without_models(*pair) for pair in pairs]


def _worth_aligning(premise: str, conclusion: str) -> bool:
    source, target = words(premise), words(conclusion)
    return bool(source and target and source != target)


def _without_models(premise: str, conclusion: str) -> Proof:
    """Equal sentences prove each other. One without words proves nothing, and follows from nothing."""
    source, target = " ".join(words(premise)), " ".join(words(conclusion))
    if source != target:
        return NO_PROOF
    return run_automata([JudgedEdit("keep", source, target, certain(Relation.EQUIVALENCE), None)])


def _answers(models: Models, role: Role, questions: Iterable[Question]) -> dict[Question, Any]:
    distinct = list(dict.fromkeys(questions))
    return dict(zip(distinct, models.ask(role, distinct), strict=True)) if distinct else {}


def _describe(alignment: Alignment, edit: Edit) -> _Change:
    premise, conclusion = alignment.premise, alignment.conclusion
    if not edit.source:
        return _Change("insert", ("", _added(conclusion, edit.target)), conclusion.context(edit.target))
    if not edit.target:
        return _Change("delete", (_added(premise, edit.source), ""), premise.context(edit.source))
    phrases = premise.phrase(edit.source), conclusion.phrase(edit.target)
    same = [premise.forms[i] for i in edit.source] == [conclusion.forms[i] for i in edit.target]
    if same and not edit.moved:
        return _Change("keep", phrases, None)
    return _Change("move" if edit.moved else "substitute", phrases, premise.context(edit.source))


def _added(sentence: Sentence, span: range) -> str:
    """Words that only one sentence has. In a list of alternatives, their comma stands for "or"."""
    return ("or " if sentence.is_alternative(span) else "") + sentence.phrase(span)


def _in_proof_order(changes: list[_Change]) -> list[_Change]:
    """An edited operator changes polarities: edits read in the premise go before it, insertions after."""
    if not any(change.edits_operator for change in changes):
        return changes
    return sorted(changes, key=lambda change: 1 if change.edits_operator else 2 * (change.kind == "insert"))


def _judge(change: _Change, relations: dict[Question, Any], polarities: dict[Question, Any]) -> JudgedEdit:
    p_relation = (
        np.array(relations[change.phrases]) if change.needs_relation else certain(Relation.EQUIVALENCE)
    )
    if change.kind == "move" and not all(phrase.split()[0] in _ADJUNCT_OPENERS for phrase in change.phrases):
        p_relation = MOVE_TRUST * p_relation + (1 - MOVE_TRUST) * certain(Relation.INDEPENDENCE)
    p_polarity = np.array(polarities[change.context]) if change.context else None
    return JudgedEdit(change.kind, *change.phrases, p_relation, p_polarity)
