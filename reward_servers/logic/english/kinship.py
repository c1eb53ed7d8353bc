"""Symbols that the solver holds apart, though a reader may take them as linked by their words."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations

from entailment.formal.formula import Atom
from entailment.formal.structure import leaves
from entailment.negations import NEAR_NEGATIONS, NEGATIONS
from reward_servers.logic.english.lexicon import is_known, lemmas
from reward_servers.logic.english.reading import Reading
from reward_servers.logic.english.symbols import PERSON, SLOT, Name, Predicate, Range, Role, Words
from reward_servers.logic.english.tenses import tenseless
from reward_servers.logic.english.vocabulary import GRAMMAR
from reward_servers.logic.words import word_set

_AKIN = [
    word_set(group)
    for group in (
        "open close shut", "alive dead die live", "true false", "on off", "wet dry", "present absent",
        "pass fail", "win lose", "guilty innocent", "awake asleep sleep", "full empty", "even odd",
        "accept reject approve refuse deny", "allow permit forbid prohibit ban", "single marry bachelor",
        "safe dangerous", "adult minor child kid", "human person man woman", "buy purchase sell",
        "begin start", "end finish complete", "big large huge", "small little tiny", "fast quick", "ill sick",
        "doctor physician", "car automobile", "animal creature organism", "happy glad",
        "smart clever intelligent", "rich wealthy", "get receive obtain", "own have possess",
    )
]  # fmt: skip
"""Everyday synonyms and opposites, which a reader takes as linked without being told."""
_NEGATING = ("un", "in", "im", "il", "ir", "non", "non-", "dis")


def has_related_symbols(premises: Sequence[Reading], conclusion: Reading) -> bool:
    readings = (*premises, conclusion)
    predicates: dict[Predicate, set[int]] = {}
    names: dict[Name, set[int]] = {}
    for number, reading in enumerate(readings):
        for predicate in reading.predicates.values():
            predicates.setdefault(tenseless(predicate), set()).add(number)
        for name in reading.names.values():
            names.setdefault(name, set()).add(number)
    predicates.pop(PERSON, None)
    asserted = set(conclusion.predicates) | {
        leaf.predicate
        for reading in premises
        for leaf, sign in leaves(reading.formula)
        if sign and isinstance(leaf, Atom)
    }
    presupposed = {predicate for reading in readings for predicate in reading.presupposed}
    return (
        any(
            _are_related(one, other, told_apart=bool(predicates[one] & predicates[other]))
            for one, other in combinations(filter(stems, predicates), 2)
        )
        or any(
            _are_nested(stems(one), stems(other)) and not names[one] & names[other]
            for one, other in combinations(filter(stems, names), 2)
        )
        or any(
            _may_name(name, predicate)
            for name in filter(stems, names)
            for predicate in predicates
            if predicate not in presupposed
            or (stems(name) == stems(predicate) and (predicate in asserted or not conclusion.names))
        )
    )


def _may_name(name: Name, predicate: Predicate) -> bool:
    """As "the plant" may stand for any plant, and "water" is inside "needs water to grow"."""
    is_kind = predicate.role is Role.NOUN and SLOT not in predicate.key
    return stems(name) <= stems(predicate) or (is_kind and bool(stems(name) & stems(predicate)))


def _are_related(one: Predicate, other: Predicate, told_apart: bool) -> bool:
    """They are `told_apart` by a sentence that uses both."""
    first, second = stems(one), stems(other)
    if (one.role is Role.TIME) != (other.role is Role.TIME) or (told_apart and first != second):
        return False
    if one.role is Role.MEASURE and other.role is Role.MEASURE:
        return one.key[:-1] != other.key[:-1] or "#" not in (one.key[-1], other.key[-1])
    mine, theirs = first - second, second - first
    if _are_nested(first, second) or _negates(mine, theirs) or _negates(theirs, mine):
        return True
    if any(mine & group and theirs & group for group in _AKIN):
        return True
    is_parallel = len(mine) == len(theirs) == 1 or (one.role is Role.NOUN and other.role is Role.NOUN)
    governs = "to" in one.key[:-1] or "to" in other.key[:-1]  # as "fails to" and "is bound to" do
    return bool(first & second) and (governs or not is_parallel)


def _are_nested(first: frozenset[str], second: frozenset[str]) -> bool:
    return first <= second or second <= first


def _negates(words: frozenset[str], others: frozenset[str]) -> bool:
    return any(prefix + word in others for word in words if is_known(word) for prefix in _NEGATING)


def content(symbol: Predicate | Name) -> list[str]:
    if isinstance(symbol, Name):
        words = symbol.surface
    else:
        words = (symbol.verb.lemma, *(symbol.surface if symbol.role is Role.STATEMENT else symbol.key))
    return [word for word in words if word == "have" or (word not in GRAMMAR and word[:1].isalnum())]


def stems(symbol: Predicate | Name) -> frozenset[str]:
    return frozenset(map(stem, content(symbol)))


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    """Equal for the forms of one word. Coined words lose only an ending that may be an inflection."""
    if parts := lemmas(word):
        return next(parts[part][0] for part in ("VERB", "NOUN", *parts) if part in parts)
    return re.sub(r"(?<=...)(?:e?s|e?d|e|ing)$", "", re.sub(r"(?<=[aiu]s)es$", "", word))


def content_stems(words: Words) -> set[str]:
    """Of a whole sentence, without its grammar and its numbers."""
    return {
        stem(word)
        for word in words
        if word[0].isalpha() and word not in GRAMMAR and not isinstance(word, Range)
    }


def negations(words: Words) -> int:
    return sum(word in NEGATIONS or word in NEAR_NEGATIONS for word in words)
