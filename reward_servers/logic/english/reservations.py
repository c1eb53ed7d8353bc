"""Words by which a premise stops short of asserting something: "Ann believes that", "former", "might"."""

import re
from collections.abc import Iterator, Sequence

from reward_servers.logic.english.kinship import content_stems, negations, stem
from reward_servers.logic.english.lexicon import inflected
from reward_servers.logic.english.reading import Reading
from reward_servers.logic.english.symbols import Words
from reward_servers.logic.english.vocabulary import GRAMMAR
from reward_servers.logic.words import word_set

_RESERVATIONS = [
    (re.compile(pattern), plain)
    for pattern, plain in (
        (
            r"^(?:\S+ ){1,4}(?:(?:believe|claim|allege|hope|imagine|assume|suppose|argue)[sd]?|thinks?"
            r"|thought|(?:suspect|dream|pretend|doubt|fear|insist)(?:s|ed)?|wish(?:es|ed)?|den(?:y|ies|ied)"
            r"|myth|rumou?r(?:ed)?|misconception|possible|unlikely|doubtful) that ",
            "",
        ),
        (r"\b(?:allegedly|supposedly|reportedly|possibly|perhaps|maybe|rarely|seldom|hardly) (?:, )?", ""),
        (r"\b(?:former|fake|alleged|suspected|counterfeit|would-be|aspiring|imaginary|prospective) ", ""),
        (r"\b(?:might be|may be(?= an? )|used to be|(?:wants|hopes|pretends|claims) to be) ", "is "),
        (r"^(?:most|many|several|a few|few) (?!of )", "all "),
    )
]
_HEDGING = word_set("may might most many several few")
_UNDONE = re.compile(
    r"\b(?:(?:want|intend|pretend|attempt|threaten|offer|expect|fail|wish)(?:e?s|ed)?|(?:hope|promise|refuse)[sd]?"
    r"|plan(?:s|ned)?|tr(?:y|ies|ied)|forg[eo]ts?|would like"
    r"|(?:is|are|was|were) (?:scheduled|expected|supposed|due|about|meant)) to ([a-z]+) "
)
"""The deed after these may never be done."""
_DOUBT = re.compile(
    r"\b(?:(?P<false>myths?|misconceptions?|hoax|false(?:ly)?|untrue|wrong(?:ly)?|incorrect(?:ly)?|mistakenly)"
    r"|rumou?rs?|unproven|unclear|whether|(?:not |un)(?:known|certain|proven|shown)|no evidence)\b"
)


def without_reservation(readings: Sequence[Reading]) -> Iterator[tuple[str, list[str]]]:
    """Each premise's reservation that the rest of the step passes over, and the premises without it."""
    texts = [" ".join(reading.words) for reading in readings]
    for number, text in enumerate(texts[:-1]):
        for pattern, plain in (*_RESERVATIONS, *_as_done(text)):
            if not (found := pattern.search(text)):
                continue
            reservation = found[0][: found.start(1) - found.start()] if pattern.groups else found[0]
            words = {stem(word) for word in reservation.split() if word not in GRAMMAR or word in _HEDGING}
            # Another premise may vouch for it, as "whatever Ann believes is true" does.
            elsewhere = " ".join(texts[:number] + texts[number + 1 :]).split()
            if words.isdisjoint(map(stem, elsewhere)):
                bare = pattern.sub(plain, text, count=1)
                yield reservation.strip(" ,"), [*texts[:number], bare, *texts[number + 1 : -1]]


def _as_done(text: str) -> list[tuple[re.Pattern[str], str]]:
    """For "wants to buy", each of "buy", "buys" and "bought"."""
    found = _UNDONE.search(text)
    return [(_UNDONE, f"{inflected(found[1], tag)[0]} ") for tag in ("VB", "VBZ", "VBD")] if found else []


def lifted_from_doubt(premises: Sequence[Words], conclusion: Words) -> str | None:
    """The word by which a premise disowns all that the conclusion takes from it, in whatever construction."""
    claim = content_stems(conclusion)
    holders = [premise for premise in premises if claim <= content_stems(premise)]
    if not claim or len(holders) != 1 or not (found := _DOUBT.search(" ".join(holders[0]))):
        return None
    rest = (words for words in (*premises, conclusion) if words is not holders[0])
    is_denial = found["false"] and negations(conclusion) != negations(holders[0])
    return None if is_denial or any(_DOUBT.search(" ".join(words)) for words in rest) else found[0]
