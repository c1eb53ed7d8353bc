"""Words by which a premise stops short of asserting something: "Ann believes that", "former", "might"."""

import re
from collections.abc import Iterator, Sequence

from reward_servers.logic.english.kinship import content_stems, negations, stem
from reward_servers.logic.english.reading import Reading
from reward_servers.logic.english.symbols import Words
from reward_servers.logic.english.vocabulary import GRAMMAR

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
    )
]
_DOUBT = re.compile(
    r"\b(?:(?P<false>myths?|misconceptions?|hoax|false(?:ly)?|untrue|wrong(?:ly)?|incorrect(?:ly)?|mistakenly)"
    r"|rumou?rs?|unproven|unclear|whether|(?:not |un)(?:known|certain|proven|shown)|no evidence)\b"
)


def without_reservation(readings: Sequence[Reading]) -> Iterator[tuple[str, list[str]]]:
    """Each premise's reservation that the rest of the step passes over, and the premises without it."""
    texts = [" ".join(reading.words) for reading in readings]
    for number, text in enumerate(texts[:-1]):
        for pattern, plain in _RESERVATIONS:
            if not (found := pattern.search(text)):
                continue
            words = {
                stem(word) for word in found[0].split() if word not in GRAMMAR or word in ("may", "might")
            }
            # Another premise may vouch for it, as "whatever Ann believes is true" does.
            elsewhere = " ".join(texts[:number] + texts[number + 1 :]).split()
            if words.isdisjoint(map(stem, elsewhere)):
                bare = pattern.sub(plain, text, count=1)
                yield found[0].strip(" ,"), [*texts[:number], bare, *texts[number + 1 : -1]]


def lifted_from_doubt(premises: Sequence[Words], conclusion: Words) -> str | None:
    """The word by which a premise disowns all that the conclusion takes from it, in whatever construction."""
    claim = content_stems(conclusion)
    holders = [premise for premise in premises if claim <= content_stems(premise)]
    if not claim or len(holders) != 1 or not (found := _DOUBT.search(" ".join(holders[0]))):
        return None
    rest = (words for words in (*premises, conclusion) if words is not holders[0])
    is_denial = found["false"] and negations(conclusion) != negations(holders[0])
    return None if is_denial or any(_DOUBT.search(" ".join(words)) for words in rest) else found[0]
