"""The prover: chunk, align, relate, project, and run the automaton (NLDR 3.2)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from reward_servers.logic.alignment import Alignment, Edit
from reward_servers.logic.proof import NO_PROOF, JudgedEdit, Proof, Step, run_automata
from reward_servers.logic.relations import Relation, certain
from reward_servers.logic.sentence import Sentence
from reward_servers.logic.words import OPERATORS, PREPOSITIONS, SUBORDINATORS, word_set, words
from reward_servers.roles import Models, Question, Role

__all__ = ["ROLES", "Proof", "Step", "best_proof", "edit_scripts", "prove"]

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
    later_context: Question | None = None
    """A substitution's place in the conclusion, where it can be made instead."""

    @property
    def needs_relation(self) -> bool:
        return self.kind != "keep" and self.phrases[0] != self.phrases[1]

    @property
    def edits_operator(self) -> bool:
        return self.kind != "keep" and not OPERATORS.isdisjoint(" ".join(self.phrases).split())


def prove(models: Models, pairs: Sequence[tuple[str, str]]) -> list[Proof]:
    """A proof for each (premise, conclusion), from at most one question batch for each role."""
    return [best_proof(scripts) for scripts in edit_scripts(models, pairs)]


def best_proof(scripts: Sequence[Sequence[JudgedEdit]]) -> Proof:
    return max(map(run_automata, scripts), key=lambda proof: proof.p_valid, default=NO_PROOF)


def edit_scripts(models: Models, pairs: Sequence[tuple[str, str]]) -> list[list[list[JudgedEdit]]]:
    """For each pair, the orders in which its edits may be made."""
    differing = [pair for pair in dict.fromkeys(pairs) if _worth_aligning(*pair)]
    chunks = _answers(models, Role.CHUNKER, ((text,) for pair in differing for text in pair))
    sentences = {text: Sentence(answer) for (text,), answer in chunks.items()}
    alignments = [Alignment(sentences[premise], sentences[conclusion]) for premise, conclusion in differing]

    embedded = _answers(models, Role.ALIGNMENT, ((p,) for alignment in alignments for p in alignment.phrases))
    vectors = {phrase: np.asarray(vector) for (phrase,), vector in embedded.items()}
    orders = [_proof_orders([_describe(a, edit) for edit in a.edits(vectors)]) for a in alignments]

    changes = [change for scripts in orders for script in scripts for change in script]
    relations = _answers(models, Role.RELATION, (c.phrases for c in changes if c.needs_relation))
    polarities = _answers(models, Role.MONOTONICITY, (c.context for c in changes if c.context))
    judged = {
        pair: [[_judge(change, relations, polarities) for change in script] for script in scripts]
        for pair, scripts in zip(differing, orders, strict=True)
    }
    return [judged.get(pair) or _without_models(*pair) for pair in pairs]


def _worth_aligning(premise: str, conclusion: str) -> bool:
    source, target = words(premise), words(conclusion)
    return bool(source and target and source != target)


def _without_models(premise: str, conclusion: str) -> list[list[JudgedEdit]]:
    """Equal sentences prove each other. One without words proves nothing, and follows from nothing."""
    source, target = " ".join(words(premise)), " ".join(words(conclusion))
    return (
        [[JudgedEdit("keep", source, target, certain(Relation.EQUIVALENCE), None)]]
        if source == target
        else []
    )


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
    kind = "move" if edit.moved else "substitute"
    return _Change(kind, phrases, premise.context(edit.source), conclusion.context(edit.target))


def _added(sentence: Sentence, span: range) -> str:
    """Words that only one sentence has. In a list of alternatives, their comma stands for "or"."""
    return ("or " if sentence.is_alternative(span) else "") + sentence.phrase(span)


def _proof_orders(changes: list[_Change]) -> list[list[_Change]]:
    """An edited operator changes polarities, so deletions go before it and insertions after it.

    Substitutions may go on either side: "every dog" leads to "some animal" only by way of "some dog".
    """
    operators = [change for change in changes if change.edits_operator]
    if not operators:
        return [changes]
    others = [change for change in changes if not change.edits_operator and change.kind != "keep"]
    inserted = [change for change in others if change.kind == "insert"]
    early = [change for change in others if change.kind != "insert"]
    late = [replace(change, context=change.later_context) for change in early if change.later_context]
    fixed = [change for change in early if not change.later_context]
    orders = iter(early + operators + inserted), iter(fixed + operators + late + inserted)
    return [[change if change.kind == "keep" else next(order) for change in changes] for order in orders]


def _judge(change: _Change, relations: dict[Question, Any], polarities: dict[Question, Any]) -> JudgedEdit:
    p_relation = (
        np.array(relations[change.phrases]) if change.needs_relation else certain(Relation.EQUIVALENCE)
    )
    if change.kind == "move" and not all(phrase.split()[0] in _ADJUNCT_OPENERS for phrase in change.phrases):
        p_relation = MOVE_TRUST * p_relation + (1 - MOVE_TRUST) * certain(Relation.INDEPENDENCE)
    p_polarity = np.array(polarities[change.context]) if change.context else None
    return JudgedEdit(change.kind, *change.phrases, p_relation, p_polarity)
