"""Why a step that does not follow as it was read may still be fair. Such a step is left to a model."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations

from entailment.formal.formula import Atom
from entailment.formal.structure import applications, leaves
from reward_servers.logic.english.lexicon import is_known, lemmas
from reward_servers.logic.english.reading import Reading
from reward_servers.logic.english.symbols import PERSON, SLOT, Name, Predicate, Role
from reward_servers.logic.english.tenses import tenseless
from reward_servers.logic.english.vocabulary import GIVEN_NAMES, GRAMMAR, SUBJECT_PRONOUNS
from reward_servers.logic.words import word_set

_BRIDGING = word_set(
    "cause lead result contain include comprise compose consist make produce provide require need use equal "
    "become turn call name know mean refer form come depend precede follow affect represent involve same "
    "source cover belong increase decrease reduce prevent help find"
)
"""Chains of these, and substitutions through them, are often meant to hold."""
_MUTUAL = word_set(
    "friend neighbor neighbour colleague classmate partner near meet marry similar touch relate"
)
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

type Symbol = Predicate | Name


def is_in_doubt(premises: Sequence[Reading], conclusion: Reading) -> bool:
    readings = [*premises, conclusion]
    if any(reading.is_loose for reading in readings):
        return True
    uses = Counter(name for reading in readings for name in set(map(tenseless, reading.predicates)))
    predicates = [name for reading in readings for name in reading.predicates.values()]
    if any(name.loose and uses[tenseless(name)] < 2 for name in predicates):
        return True
    return (
        _brings_new_words(premises, conclusion)
        or _may_bridge(premises, conclusion)
        or _has_free_pronoun(readings)
        or _has_related_symbols(premises, conclusion)
    )


def _brings_new_words(premises: Sequence[Reading], conclusion: Reading) -> bool:
    """A new real word may paraphrase an old one. A new name or coined word cannot."""
    given = {tenseless(name) for reading in premises for name in (*reading.predicates, *reading.names)}
    given |= {name for reading in premises for each in reading.names.values() for name in _presupposed(each)}
    scales = {
        name.key[:-1]
        for reading in premises
        for name in reading.predicates.values()
        if name.role is Role.MEASURE
    }
    for symbol in conclusion.symbols:
        if tenseless(symbol) in given or symbol in GIVEN_NAMES:
            continue
        if isinstance(symbol, Predicate) and symbol.role is Role.MEASURE and symbol.key[:-1] in scales:
            continue
        words = _content(symbol)
        if len(words) != 1 or is_known(words[0]) or not words[0].isalpha():
            return True
    return False


def _may_bridge(premises: Sequence[Reading], conclusion: Reading) -> bool:
    for reading in premises:
        for leaf, asserted in leaves(reading.formula):
            if isinstance(leaf, Atom) and asserted and isinstance(leaf.predicate, Predicate):
                stems = _stems(leaf.predicate)
                is_relation = len(leaf.terms) > 1 or (leaf.predicate.role is not Role.NOUN and len(stems) > 1)
                if is_relation and stems & _BRIDGING and _chains(leaf, premises, reading):
                    return True
                if stems & _MUTUAL and any(
                    terms == leaf.terms[::-1] for _, terms in applications(conclusion.formula)
                ):
                    return len(leaf.terms) == 2 and all(isinstance(term, Name) for term in leaf.terms)
    return False


def _chains(leaf: Atom, premises: Sequence[Reading], source: Reading) -> bool:
    """Whether another premise speaks of something that the relation leads to."""
    objects = {stem for term in leaf.terms[1:] if isinstance(term, Name) for stem in _stems(term)}
    objects = objects or {stem for name in source.predicates.values() for stem in _stems(name)}
    return any(
        objects & _stems(symbol)
        for reading in premises
        if reading is not source and (leaf.predicate not in reading.predicates or reading.names)
        for symbol in reading.symbols
    )


def _has_free_pronoun(readings: Sequence[Reading]) -> bool:
    """Whether "she" in one sentence may be someone who is named in another."""
    subjects = {
        terms[0]
        for reading in readings
        for _, terms in applications(reading.formula)
        if terms and isinstance(terms[0], Name)
    }
    pronouns = {name for name in subjects if name in SUBJECT_PRONOUNS or name.surface[0] in ("this", "that")}
    if not pronouns:
        return False
    said: dict[str, set[str]] = {}
    for reading in readings:
        for name, terms in applications(reading.formula):
            if terms and isinstance(terms[0], Name):
                said.setdefault(tenseless(name), set()).add(terms[0])
    has_rule = any(
        not isinstance(terms[0], Name)
        for each in readings
        for _, terms in applications(each.formula)
        if terms
    )
    return (has_rule and len(subjects) > 1) or any(len(of) > 1 and of & pronouns for of in said.values())


def _has_related_symbols(premises: Sequence[Reading], conclusion: Reading) -> bool:
    """Whether two symbols that the solver holds apart share so many words that they may be linked."""
    places: dict[Symbol, set[int]] = {}
    for number, reading in enumerate((*premises, conclusion)):
        for symbol in reading.symbols:
            key = Name((f"{symbol}\0",), symbol.surface) if isinstance(symbol, Name) else tenseless(symbol)
            places.setdefault(key, set()).add(number)
    instances = {
        leaf.predicate
        for reading in premises
        for leaf, asserted in leaves(reading.formula)
        if asserted and isinstance(leaf, Atom)
    } | set(conclusion.predicates)
    presupposed = {
        name
        for reading in (*premises, conclusion)
        for each in reading.names.values()
        for name in _presupposed(each)
    }
    for one, other in combinations(places, 2):
        first, second = _stems(one), _stems(other)
        if PERSON in (one, other) or not first or not second:
            continue
        names = [symbol for symbol in (one, other) if isinstance(symbol, Name)]
        predicate = other if isinstance(one, Name) else one
        if names and isinstance(predicate, Predicate):
            if predicate in presupposed and (predicate not in instances or first != second):
                continue
            if _stems(names[0]) <= _stems(predicate) or (
                first & second and predicate.role is Role.NOUN and SLOT not in predicate.key
            ):
                return True
        elif places[one] & places[other] and (first != second or names or _is_timing(one, other)):
            continue  # A sentence that uses both tells them apart.
        elif _are_related(one, other):
            return True
    return False


def _is_timing(one: Symbol, other: Symbol) -> bool:
    return sum(isinstance(each, Predicate) and each.role is Role.TIME for each in (one, other)) == 1


def _are_related(one: Symbol, other: Symbol) -> bool:
    first, second = _stems(one), _stems(other)
    if isinstance(one, Name) or isinstance(other, Name):
        return first <= second or second <= first
    if _is_timing(one, other):
        return False
    if one.role is Role.MEASURE and other.role is Role.MEASURE:
        return one.key[:-1] != other.key[:-1] or "#" not in (one.key[-1], other.key[-1])
    if first <= second or second <= first:
        return True
    mine, theirs = first - second, second - first
    if any(mine & group and theirs & group for group in _AKIN):
        return True
    if any(
        re.fullmatch(rf"(?:un|in|im|il|ir|non-?|dis){re.escape(a)}", b)
        for a in mine
        for b in theirs
        if is_known(a)
    ):
        return True
    if any(
        re.fullmatch(rf"(?:un|in|im|il|ir|non-?|dis){re.escape(b)}", a)
        for a in mine
        for b in theirs
        if is_known(b)
    ):
        return True
    is_parallel = len(mine) == len(theirs) == 1 or (one.role is Role.NOUN and other.role is Role.NOUN)
    return bool(first & second) and not is_parallel


def _presupposed(name: Name) -> list[str]:
    return [predicate for fact in name.presupposed for predicate, _ in applications(fact)]


def _content(symbol: Symbol) -> list[str]:
    if isinstance(symbol, Name):
        words = list(symbol.surface)
    else:
        words = [symbol.verb.lemma, *(symbol.surface if symbol.role is Role.STATEMENT else symbol.key)]
    return [
        word
        for word in words
        if word == "have"
        or (word not in GRAMMAR and word[0].isalnum())
        or (len(words) > 1 and word == words[-1] == "a")
    ]


def _stems(symbol: Symbol) -> frozenset[str]:
    return frozenset(map(_stem, _content(symbol)))


@lru_cache(maxsize=1 << 16)
def _stem(word: str) -> str:
    """Equal for the forms of one word. Coined words lose only an ending that may be an inflection."""
    parts = lemmas(word)
    if parts:
        return next(parts[part][0] for part in ("VERB", "NOUN", *parts) if part in parts)
    return re.sub(r"(?<=...)(?:e?s|e?d|e|ing)$", "", re.sub(r"(?<=[aiu]s)es$", "", word))
