"""Steps that run from an effect back to its cause."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from reward_servers.logic.english.kinship import content_stems, negations
from reward_servers.logic.english.lexicon import verb_of
from reward_servers.logic.english.symbols import Words
from reward_servers.logic.english.vocabulary import GRAMMAR
from reward_servers.logic.words import word_set

_CAUSING = word_set("cause causes caused triggers trigger triggered")
_CAUSING_WITH = {"to": word_set("lead leads led"), "in": word_set("result results resulted")}
_HAVING = word_set("has have had shows show showed suffers suffer")
_HAPPENING = word_set("happen occur")
_TURNING = word_set("by of")
"""With these, a sentence may speak of a cause after its effect."""


class _Cause(NamedTuple):
    cause: set[str]
    effect: set[str]


def reversed_cause(premises: Sequence[Words], conclusion: Words) -> bool:
    if any(negations(words) or "only" in words for words in (*premises, conclusion)):
        return False
    claimed = _cause_in(conclusion)
    for rule in premises:
        others = [words for words in premises if words is not rule]
        if _is_said_to_have_happened(conclusion, rule, others):
            return True
        if (stated := _cause_in(rule)) is None:
            continue
        mentions = [words for words in others if stated.effect & content_stems(words)]
        if claimed and not mentions and _turns_round(claimed, stated, premises):
            return True
        if len(mentions) == 1 and _diagnoses(conclusion, mentions[0], stated, others):
            return True
    return False


def _cause_in(words: Words) -> _Cause | None:
    for at, (word, after) in enumerate(pairwise(words)):
        if (word in _CAUSING or word in _CAUSING_WITH.get(after, ())) and after not in _TURNING:
            cause, effect = content_stems(words[:at]), content_stems(words[at + 1 :])
            return _Cause(cause, effect) if cause and effect and cause.isdisjoint(effect) else None
    return None


def _turns_round(claimed: _Cause, stated: _Cause, premises: Sequence[Words]) -> bool:
    """Whether the last effect is said to cause what some premise begins with."""
    return claimed.cause == stated.effect and any(
        claimed.effect == content_stems(words[:end]) for words in premises for end in range(len(words))
    )


def _is_said_to_have_happened(conclusion: Words, rule: Words, others: Sequence[Words]) -> bool:
    """As "it rained" is drawn from "rain makes the road wet" and "the road is wet"."""
    cause = content_stems(conclusion) - _HAPPENING
    at = next((at for at in range(1, len(rule)) if content_stems(rule[:at]) == cause), 0)
    if not (cause and at) or rule[0] == "the" or rule[at] in GRAMMAR:
        return False
    is_mere_event = conclusion[0] in ("it", "there") or cause != content_stems(conclusion)
    is_general = verb_of(rule[at], "VBZ") or verb_of(rule[at], "VB")
    seen = list(map(content_stems, others))
    return (
        is_mere_event
        and bool(is_general)
        and any(stems and stems <= content_stems(rule[at:]) for stems in seen)
        and all(map(cause.isdisjoint, seen))
    )


def _diagnoses(conclusion: Words, fact: Words, stated: _Cause, others: Sequence[Words]) -> bool:
    """Whether someone who has the effect is said to have the cause, on no further grounds."""
    at = next((at for at, word in enumerate(fact) if word in _HAVING), 0)
    owner = content_stems(fact[:at])
    return (
        bool(owner)
        and content_stems(fact[at + 1 :]) == stated.effect
        and not _HAVING.isdisjoint(conclusion)
        and content_stems(tuple(word for word in conclusion if word not in _HAVING)) == owner | stated.cause
        and not any(owner & content_stems(words) for words in others if words is not fact)
    )
