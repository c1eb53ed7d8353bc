"""Ways to make a valid inference invalid, by rule. What they give is model-labelled."""

import re
from collections.abc import Callable, Sequence
from random import Random

from entailment.inference import Inference
from modeling.lexicon import stems
from verifier.negation import negated
from verifier.training.example import Example

OPPOSITES = """increase decrease, increases decreases, more less, most least, larger smaller, large small,
high low, higher lower, hot cold, warm cool, warmer cooler, heating cooling, positive negative,
positively negatively, solid liquid, gas solid, summer winter, day night, north south, northern southern,
faster slower, closer farther, greater less, renewable nonrenewable, living nonliving, inherited learned,
physical chemical, attract repel, melting freezing, absorbs releases, conductor insulator, before after,
good bad, all no, always never, same different"""
OPPOSITE = {a: b for pair in map(str.split, OPPOSITES.split(",")) for a, b in (pair, pair[::-1])}
KIND = re.compile(r"(.+) is a kind of (.+)")

Damage = Callable[[Inference, Sequence[str], Random], Inference | None]
"""Takes sentences that the inference does not use. It gives nothing where it does not apply."""


def negate_conclusion(one: Inference, spare: Sequence[str], rng: Random) -> Inference:
    return one._replace(conclusion=negated(one.conclusion))


def negate_premise(one: Inference, spare: Sequence[str], rng: Random) -> Inference:
    nearest = max(one.premises, key=lambda premise: len({*stems(premise)} & {*stems(one.conclusion)}))
    return _replaced(one, nearest, negated(nearest))


def invert_word(one: Inference, spare: Sequence[str], rng: Random) -> Inference | None:
    words = one.conclusion.split()
    if not (places := [place for place, word in enumerate(words) if word in OPPOSITE]):
        return None
    place = rng.choice(places)
    return one._replace(conclusion=" ".join([*words[:place], OPPOSITE[words[place]], *words[place + 1 :]]))


def change_word(one: Inference, spare: Sequence[str], rng: Random) -> Inference | None:
    changed = _with_stranger(one.conclusion, set(stems(one.conclusion)), one, spare, rng)
    return one._replace(conclusion=changed) if changed else None


def borrow_word(one: Inference, spare: Sequence[str], rng: Random) -> Inference | None:
    """The new word comes with a premise that holds it, so that only the links show the damage."""
    source = rng.choice(spare)
    changed = change_word(one, [source], rng)
    return changed._replace(premises=(*one.premises, source)) if changed else None


def break_link(one: Inference, spare: Sequence[str], rng: Random) -> Inference | None:
    """A word that joins two premises, and that the conclusion lacks, becomes another in one of them."""
    premise = rng.choice(one.premises)
    links = {stem for other in one.premises if other != premise for stem in stems(other)} - {
        *stems(one.conclusion)
    }
    changed = _with_stranger(premise, links, one, spare, rng)
    return _replaced(one, premise, changed) if changed else None


def lose_premise(one: Inference, spare: Sequence[str], rng: Random) -> Inference | None:
    """In a step of two premises another sentence mostly takes its place, and in a larger one it may."""
    if len(one.premises) < 2:
        return None
    return _replaced(
        one, rng.choice(one.premises), *rng.sample(spare, rng.random() < 1.5 / len(one.premises))
    )


def swap_conclusion(one: Inference, spare: Sequence[str], rng: Random) -> Inference:
    return one._replace(conclusion=rng.choice(spare))


def reverse_kind(one: Inference, spare: Sequence[str], rng: Random) -> Inference | None:
    match = KIND.fullmatch(one.conclusion)
    return one._replace(conclusion=f"{match[2]} is a kind of {match[1]}") if match else None


def swap_words(one: Inference, spare: Sequence[str], rng: Random) -> Inference | None:
    """Two distant words of the conclusion change places, so that its words are right and its claim is not."""
    words = one.conclusion.split()
    places = [place for place, word in enumerate(words) if stems(word)]
    if len(places) < 3 or {"and", "or", "/"} & set(words):
        return None
    first, second = places[0], rng.choice(places[2:])
    words[first], words[second] = words[second], words[first]
    return one._replace(conclusion=" ".join(words))


def repeat_word(one: Inference, spare: Sequence[str], rng: Random) -> Inference | None:
    """A word of the conclusion takes another's place, as when a small policy loses its thread."""
    words = one.conclusion.split()
    places = [place for place, word in enumerate(words) if stems(word)]
    if len(places) < 3:
        return None
    source, target = rng.sample(places, 2)
    words[target] = words[source]
    return one._replace(conclusion=" ".join(words))


DAMAGES: dict[Damage, float] = {
    negate_conclusion: 1.5,
    negate_premise: 0.7,
    invert_word: 2,
    change_word: 1.5,
    borrow_word: 2.5,
    break_link: 2.5,
    lose_premise: 7,
    swap_conclusion: 0.3,
    reverse_kind: 4,
    swap_words: 0.7,
    repeat_word: 0.4,
}
CONTRADICTS: dict[Damage, bool] = {negate_conclusion: True, lose_premise: False, break_link: False}
"""Where it is clear whether the premises then deny the conclusion, or merely fail to give it."""


def damaged(one: Inference, spare: Sequence[str], rng: Random) -> Example:
    while True:
        (damage,) = rng.choices(list(DAMAGES), list(DAMAGES.values()))
        if (result := damage(one, spare, rng)) and result != one:
            return Example(result, 0.0, CONTRADICTS.get(damage))


def denied_throughout(one: Inference) -> Inference | None:
    """What a class lacks, its members lack. Without such valid examples, any "not" would look like damage."""
    kinds = [match for premise in one.premises if (match := KIND.fullmatch(premise))]
    if len(one.premises) != 2 or len(kinds) != 1:
        return None
    (rule,) = (premise for premise in one.premises if premise != kinds[0][0])
    member, kind = stems(kinds[0][1]), stems(kinds[0][2])
    if stems(rule)[: len(kind)] != kind or stems(one.conclusion)[: len(member)] != member:
        return None
    return _replaced(one, rule, negated(rule))._replace(conclusion=negated(one.conclusion))


def _replaced(one: Inference, premise: str, *others: str) -> Inference:
    return one._replace(premises=(*(own for own in one.premises if own != premise), *others))


def _with_stranger(sentence: str, wanted: set[str], one: Inference, spare: Sequence[str], rng: Random) -> str:
    """The sentence with a word of a wanted stem replaced by one that the inference does not hold."""
    known = set(stems(" ".join((*one.premises, one.conclusion))))
    strangers = [
        word for text in spare for word in text.split() if stems(word) and known.isdisjoint(stems(word))
    ]
    words = sentence.split()
    if not (strangers and (own := [word for word in words if wanted.intersection(stems(word))])):
        return ""
    old, new = rng.choice(own), rng.choice(strangers)
    return " ".join(new if word == old else word for word in words)
