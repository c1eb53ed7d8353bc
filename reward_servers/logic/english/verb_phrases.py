"""Verb phrases: their lists, negation and adverbs."""

from dataclasses import replace

from entailment.formal.formula import Formula, Term, Variable, denial
from entailment.formal.structure import all_of
from reward_servers.logic.english import complements
from reward_servers.logic.english.coordination import coordination
from reward_servers.logic.english.lexicon import is_adjective, is_known, is_surely_verb, verb_of
from reward_servers.logic.english.scope import Scope
from reward_servers.logic.english.symbols import Range, Unread, Verb, Words
from reward_servers.logic.english.verbs import opens_verb_phrase, verb_group
from reward_servers.logic.english.vocabulary import (
    FINITE_AUXILIARIES,
    HEDGES,
    MODALS,
    PREPOSITIONS,
    RELATIVES,
    SUBORDINATORS,
)
from reward_servers.logic.words import word_set

_COPULAS = word_set("is are am was were")
_OPEN_ENDED = (RELATIVES | SUBORDINATORS) - {"before", "after", "as"}
"""After one of these, an "and" may continue the inner clause."""
_BEFORE_BARE_VERB = word_set("do does did make made let help helped see saw hear heard watch watched")
_QUALIFYING = word_set("no all anything everything nothing never only less more too as")
_SETTING = word_set("in during when after before until")
_WIDE = word_set("every each all some something someone somebody everything everyone everybody")


def verb_phrase(words: Words, subject: Term, scope: Scope, plural: bool | None) -> Formula:
    def divides(left: Words, right: Words) -> bool:
        if not _OPEN_ENDED.isdisjoint(left) or left[0] in HEDGES or left[0] == "never":
            return False
        if right[0] in FINITE_AUXILIARIES:
            return True
        is_bare = right[0] == verb_of(right[0], "VB")
        if is_bare and (left[0] in MODALS or left[0] in _BEFORE_BARE_VERB or "to" in left):
            return False
        if left[0] in _COPULAS | {"has", "have", "had"} and verb_of(right[0], "VBN") and not is_bare:
            return False
        is_third = not plural and bool(verb_of(right[0], "VBZ"))
        has_no_object = (
            len(left) == 1
            or (left[0] == "is" and PREPOSITIONS.isdisjoint(left))
            or (left[0] == "does" and (len(left) == 3 or not is_known(right[0])))
        )
        return opens_verb_phrase(right, plural) or (
            has_no_object and (is_third or (is_bare and len(left) == 1))
        )

    if listed := coordination(words, divides):
        return listed.of([verb_phrase(part, subject, scope, plural) for part in listed.parts], scope)
    verb, negated, adverbs, rest = verb_group(words, plural)
    if adverbs in (("always",), ("never",)) and isinstance(subject, Variable) and not (negated or verb.tense):
        negated, adverbs = adverbs == ("never",), ()
    if adverbs or (negated and not _WIDE.isdisjoint(rest)):
        return complements.unanalysed(verb, (*adverbs, *(("not",) if negated else ()), *rest), subject, scope)
    if verb.lemma == "be":
        return _being(verb, rest, subject, scope, negated)
    if shared := _sharing_auxiliary(verb, rest, subject, scope, negated):
        return shared
    if negated and "and" in rest and "both" not in rest:
        return complements.unanalysed(verb, ("not", *rest), subject, scope)
    holds = complements.complement(verb, rest, subject, scope)
    return denial(holds) if negated else holds


def _sharing_auxiliary(verb: Verb, rest: Words, subject: Term, scope: Scope, negated: bool) -> Formula | None:
    """Both verbs of "can swim and fly", and of "does not smoke or drink"."""
    if not (verb.modal or negated or verb.tense == "will"):
        return None
    if verb.modal.endswith("not"):
        return None
    listed = coordination(
        (verb.lemma, *rest),
        lambda left, right: (
            _OPEN_ENDED.isdisjoint(left)
            and "to" not in left
            and right[0] == verb_of(right[0], "VB")
            and (len(left) == 1 or is_surely_verb(right[0]))
        ),
    )
    if not listed or listed.joint != ("or" if negated else "and"):
        return None
    if len(listed.parts[0]) == 1 and len(listed.parts[-1]) > 1:
        return None  # In "buy and sell cars", the object belongs to both.
    parts = [complements.complement(replace(verb, lemma=p[0]), p[1:], subject, scope) for p in listed.parts]
    return all_of(map(denial, parts) if negated else parts)


def _being(verb: Verb, words: Words, subject: Term, scope: Scope, negated: bool = False) -> Formula:
    """What follows "is", which may be a list with a "not" on any member."""
    if words[:1] == ("not",):
        return _being(verb, words[1:], subject, scope, not negated)
    listed = None if verb.modal else coordination(words, lambda left, right: _divides(left, right, scope))
    if listed is None:
        holds = complements.complement(verb, words, subject, scope)
        return denial(holds) if negated else holds
    parts = [_being(verb, part, subject, scope) for part in listed.parts]
    # In "are heterotrophs, or consumers", the second may be another word for the first.
    scope.is_loose |= listed.joint == "or" and len(parts) == 2 and "," in words and words[-1] != "both"
    if not negated:
        return listed.of(parts, scope)
    if words[0] in ("both", "either") or (listed.joint == "or" and listed.parts[-1][0] != "not"):
        return denial(listed.of(parts, scope))
    if "but" in words or all(part[0] == "not" for part in listed.parts[1:]):
        return listed.of([denial(parts[0]), *parts[1:]], scope)
    raise Unread  # "Not red and round" may deny one or both.


def _divides(left: Words, right: Words, scope: Scope) -> bool:
    if not _OPEN_ENDED.isdisjoint(left) or "between" in left or not _COPULAS.isdisjoint(left):
        return False
    if not _COPULAS.isdisjoint(right) and _OPEN_ENDED.isdisjoint(right):
        return False
    first = right[0]
    if left[0] in _QUALIFYING or not HEDGES.isdisjoint(left):
        return False  # It may reach over the joint: "no longer rich and famous", "anything but honest".
    if len(left) == 1 and is_adjective(first) and not _SETTING.isdisjoint(right[1:2]):
        return False  # So may a setting: "cold and dark in winter".
    if left[0] in ("a", "an") and is_adjective(left[-1]) and is_adjective(first) and len(right) > 1:
        return right[1] in (",", "and", "or")  # "A big, red ball" is one thing.
    if first in ("not", "either", "neither", "both") or isinstance(first, Range):
        return True
    if any(word in PREPOSITIONS for word in left):
        ends_in_name = left[-1] not in scope.plurals and not {"a", "an"} & set(left[1:])
        repeats = first in PREPOSITIONS and first == left[0]
        is_parallel = not PREPOSITIONS.isdisjoint(right[1:]) and first not in PREPOSITIONS and first != "the"
        is_quality = (
            is_known(first) and is_adjective(first) and len(right) == 1 and not is_adjective(left[-1])
        )
        return repeats or (ends_in_name and (first in ("a", "an") or is_parallel or is_quality))
    if left[0] in ("a", "an") and first not in ("a", "an") and not is_adjective(first):
        return first in PREPOSITIONS
    is_modifier = len(left) == 1 and is_adjective(left[0]) and len(right) > 1 and right[1] in scope.plurals
    return not is_modifier
