"""Phrase pairs made by rule. No public set has negation, cover, insertions or quantifiers."""

from random import Random

from reward_servers.fitting.grammar import Grammar
from reward_servers.fitting.inflection import VERB_FORMS, conjugate, plural
from reward_servers.fitting.pairs import PhrasePair
from reward_servers.logic.relations import Relation, join


def insertion(grammar: Grammar, rng: Random) -> PhrasePair:
    """Added words narrow a phrase, unless they offer an alternative or set a condition."""
    if rng.random() < 0.3:
        return PhrasePair("", grammar.text("DISJUNCT", rng, 6), Relation.FORWARD)
    return PhrasePair("", grammar.text("MODIFIER", rng, 7), Relation.REVERSE)


def inflected(pair: PhrasePair, part: str, rng: Random) -> PhrasePair:
    """Dictionary words as they stand in sentences."""
    first, second, relation = pair
    if part == "v":
        form = rng.choice(VERB_FORMS)
        return PhrasePair(conjugate(first, form), conjugate(second, form), relation)
    if part != "n":
        return pair
    if rng.random() < 0.35:
        return PhrasePair(plural(first), plural(second) if rng.random() < 0.85 else second, relation)
    first, second = (
        f"{rng.choice(('a', 'the'))} {noun}" if rng.random() < 0.1 else noun for noun in pair[:2]
    )
    return PhrasePair(first, second, relation)


def reworded(word: str, part: str, rng: Random) -> PhrasePair:
    """Two forms of one word."""
    if part == "v":
        return PhrasePair(
            conjugate(word, rng.choice(VERB_FORMS)),
            conjugate(word, rng.choice(VERB_FORMS)),
            Relation.EQUIVALENCE,
        )
    return inflected(PhrasePair(word, word, Relation.EQUIVALENCE), part, rng)


def negated(pair: PhrasePair, part: str, rng: Random) -> PhrasePair:
    """x ⊐ y gives x ‿ non-y, x ⊏ y gives x | non-y, and x ≡ y gives x ^ non-y."""
    prefix = "not " if part == "v" or " " in pair.second else rng.choice(("non", "non-", "not "))
    return PhrasePair(pair.first, prefix + pair.second, join(pair.relation, Relation.NEGATION))


def modified(pair: PhrasePair, part: str, grammar: Grammar, rng: Random) -> PhrasePair:
    """A modifier narrows the first phrase, or an alternative widens the second."""
    first, second, relation = pair
    if rng.random() < 0.2 and relation <= Relation.FORWARD:
        other = grammar.text({"n": "NOUN.sg", "v": "VERB.base"}.get(part, "ADJECTIVE"), rng)
        return PhrasePair(first, " or ".join(rng.sample([second, other], 2)), Relation.FORWARD)
    if part == "n" and rng.random() < 0.7:
        first = f"{grammar.text('ADJECTIVE', rng)} {first}"
    else:
        first = f"{first} {grammar.text('PP' if part == 'n' else 'ADJUNCT', rng, 4)}"
    return PhrasePair(first, second, join(Relation.FORWARD, relation))
