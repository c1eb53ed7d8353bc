"""Ways to make a valid inference invalid, by rule. What they give is model-labelled."""

import re
from collections.abc import Callable, Sequence
from random import Random

from modeling.lexicon import stems
from verifier.model import Inference

NEGATION = re.compile(r"\b(?:do(?:es)? not |not |never |no )|(?<=\bcan)not\b")
AUXILIARY = re.compile(r"\b(?:is|are|was|were|can|will|would|may|must|should|could)\b")
VERB = re.compile(
    r"\b(?:cause|require|contain|provide|use|need|produce|make|allow|help|form|increase|decrease|change"
    r"|become|absorb|reflect|convert|eat|live|occur|mean|move|get|receive|release|affect|impact|conduct"
    r"|have)(s?)\b|\bhas\b"
)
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


def negated(sentence: str) -> str:
    if NEGATION.search(sentence):
        return NEGATION.sub("", sentence, count=1)
    auxiliary, verb = AUXILIARY.search(sentence), VERB.search(sentence)
    if auxiliary:
        return f"{sentence[: auxiliary.end()]} not{sentence[auxiliary.end() :]}".replace("can not", "cannot")
    if verb:
        plain = "have" if verb[0] == "has" else verb[0].removesuffix("s")
        denial = f"{'do' if verb[1] == '' else 'does'} not {plain}"
        return f"{sentence[: verb.start()]}{denial}{sentence[verb.end() :]}"
    return f"it is not true that {sentence}"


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
    """Half the time, a distractor takes its place."""
    if len(one.premises) < 2:
        return None
    return _replaced(one, rng.choice(one.premises), *rng.sample(spare, rng.randrange(2)))


def swap_conclusion(one: Inference, spare: Sequence[str], rng: Random) -> Inference:
    return one._replace(conclusion=rng.choice(spare))


def reverse_kind(one: Inference, spare: Sequence[str], rng: Random) -> Inference | None:
    match = KIND.fullmatch(one.conclusion)
    return one._replace(conclusion=f"{match[2]} is a kind of {match[1]}") if match else None


DAMAGES: dict[Damage, float] = {
    negate_conclusion: 2.5,
    negate_premise: 1,
    invert_word: 2,
    change_word: 1.5,
    borrow_word: 5,
    break_link: 2,
    lose_premise: 3,
    swap_conclusion: 1,
    reverse_kind: 4,
}


def damaged(one: Inference, spare: Sequence[str], rng: Random) -> Inference:
    while True:
        (damage,) = rng.choices(list(DAMAGES), list(DAMAGES.values()))
        if (result := damage(one, spare, rng)) and result != one:
            return result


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
