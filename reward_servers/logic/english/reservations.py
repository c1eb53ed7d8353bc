"""Words by which a premise stops short of asserting something: "Ann believes that", "former", "might"."""

import re
from collections.abc import Iterator, Sequence

from reward_servers.logic.english.kinship import stem
from reward_servers.logic.english.reading import Reading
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
