"""Why a step that does not follow as it was read may still be fair. Such a step is left to a model."""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from entailment.formal.formula import Atom, Term
from entailment.formal.structure import applications, leaves
from reward_servers.logic.english.kinship import content, has_related_symbols, stem, stems
from reward_servers.logic.english.lexicon import is_known
from reward_servers.logic.english.limits import compares
from reward_servers.logic.english.reading import Reading
from reward_servers.logic.english.symbols import PERSON, Name, Predicate, Range, Role
from reward_servers.logic.english.tenses import tenseless
from reward_servers.logic.english.vocabulary import GIVEN_NAMES, SUBJECT_PRONOUNS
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


def is_in_doubt(premises: Sequence[Reading], conclusion: Reading) -> bool:
    readings = [*premises, conclusion]
    return (
        any(reading.is_loose for reading in readings)
        or _has_unread_words(readings)
        or _has_unread_comparison(readings)
        or _brings_new_words(premises, conclusion)
        or _may_bridge(premises)
        or _may_substitute(premises, conclusion)
        or _may_be_mutual(premises, conclusion)
        or _has_free_pronoun(readings)
        or has_related_symbols(premises, conclusion)
    )


def _has_unread_words(readings: Sequence[Reading]) -> bool:
    """Unread words do no harm where another sentence repeats them, for they then act as one symbol."""
    uses = Counter(name for reading in readings for name in set(map(tenseless, reading.predicates)))
    return any(
        name.loose and uses[tenseless(name)] < 2
        for reading in readings
        for name in reading.predicates.values()
    )


def _has_unread_comparison(readings: Sequence[Reading]) -> bool:
    """As in "exceeds the limit", where other sentences give the two numbers."""
    numbers = sum(isinstance(word, Range) for reading in readings for word in reading.words)
    return numbers > 1 and any(
        name.role is Role.PROPERTY and compares((name.verb.lemma, *name.key))
        for reading in readings
        for name in reading.predicates.values()
    )


def _brings_new_words(premises: Sequence[Reading], conclusion: Reading) -> bool:
    """A new real word may paraphrase an old one. A new name or coined word cannot, unless it is a typo."""
    old = [symbol for reading in premises for symbol in reading.symbols]
    given = {PERSON, *map(tenseless, old), *(name for reading in premises for name in reading.presupposed)}
    scales = {each.key[:-1] for each in old if isinstance(each, Predicate) and each.role is Role.MEASURE}
    words = {word for symbol in old for word in content(symbol)}
    seen = set(map(stem, words))
    for symbol in conclusion.symbols:
        is_old_scale = (
            isinstance(symbol, Predicate) and symbol.role is Role.MEASURE and symbol.key[:-1] in scales
        )
        if tenseless(symbol) in given or symbol in GIVEN_NAMES or is_old_scale:
            continue
        new = [word for word in content(symbol) if stem(word) not in seen]
        if not new or any(_is_meaningful(word, words) for word in new):
            return True
    return False


def _is_meaningful(word: str, others: set[str]) -> bool:
    if len(word) == 1 or word.isdigit():
        return False
    real = [other for other in others if is_known(other)]
    return is_known(word) or not word.isalpha() or bool(get_close_matches(word, real, cutoff=0.8))


def _relations(reading: Reading) -> Iterator[tuple[Predicate, tuple[Term, ...]]]:
    """What the sentence asserts of its subject and something else."""
    for leaf, asserted in leaves(reading.formula):
        if asserted and isinstance(leaf, Atom) and isinstance(name := leaf.predicate, Predicate):
            has_object = name.role is not Role.NOUN and len(stems(name)) > 1
            if len(leaf.terms) > 1 or has_object:
                yield name, leaf.terms


def _may_bridge(premises: Sequence[Reading]) -> bool:
    """Whether a relation such as "causes" has an end of which another premise says something else."""
    for source in premises:
        for relation, terms in _relations(source):
            if stems(relation).isdisjoint(_BRIDGING):
                continue
            ends = _words_for(terms[1:], source) or stems(relation) - _BRIDGING
            if any(ends & _topics(other, relation) for other in premises if other is not source):
                return True
    return False


def _words_for(terms: Sequence[Term], reading: Reading) -> set[str]:
    kinds = [name for name, of in applications(reading.formula) if len(of) == 1 and of[0] in terms]
    return {word for each in (*terms, *kinds) if isinstance(each, Name | Predicate) for word in stems(each)}


def _topics(reading: Reading, relation: Predicate) -> set[str]:
    """The sentence's words, but for those that only stand after the relation again."""
    objects = [
        term for name, terms in applications(reading.formula) if name == relation for term in terms[1:]
    ]
    words = {word for symbol in reading.symbols if symbol != relation for word in stems(symbol)}
    return words - _words_for(objects, reading)


def _may_substitute(premises: Sequence[Reading], conclusion: Reading) -> bool:
    """Everyday talk passes what holds of "light" to whatever light is tied to. Talk of Ann does not."""
    return any(
        (
            any(term in conclusion.names for term in terms)
            or (not stems(relation).isdisjoint(_BRIDGING) and _is_drawn(terms[1:], reading, conclusion))
        )
        for reading in premises
        for relation, terms in _relations(reading)
        if len(terms) > 1 and relation not in conclusion.predicates and _is_substance(terms[0])
    )


def _is_drawn(terms: Sequence[Term], reading: Reading, conclusion: Reading) -> bool:
    """Whether the conclusion speaks of them, as of the rash in "measles causes a rash"."""
    return any(_words_for(terms, reading) & stems(symbol) for symbol in conclusion.symbols)


def _is_substance(term: Term) -> bool:
    return (
        isinstance(term, Name)
        and all(map(is_known, term.surface))
        and not (term.surface[0] == "the" or term in GIVEN_NAMES)
    )


def _may_be_mutual(premises: Sequence[Reading], conclusion: Reading) -> bool:
    claimed = {terms[::-1] for _, terms in applications(conclusion.formula)}
    return any(
        stems(relation) & _MUTUAL and terms in claimed and all(isinstance(term, Name) for term in terms)
        for reading in premises
        for relation, terms in _relations(reading)
        if len(terms) == 2
    )


def _has_free_pronoun(readings: Sequence[Reading]) -> bool:
    """Whether "she" in one sentence may be someone who is named, or whom a rule covers, in another."""
    said = [(tenseless(name), of[0]) for each in readings for name, of in applications(each.formula) if of]
    subjects = {term for _, term in said if isinstance(term, Name)}
    pronouns = {name for name in subjects if name in SUBJECT_PRONOUNS or name.surface[0] in ("this", "that")}
    of_pronouns = {name: term for name, term in said if term in pronouns}
    if any(term not in subjects for _, term in said):
        return bool(pronouns) and len(subjects) > 1
    return any(of_pronouns.get(name, term) != term for name, term in said)
