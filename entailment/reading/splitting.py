"""Where one sentence ends and the next begins."""

import re
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any

INNER_STOP = re.compile(r"[.!?]\S{0,5}\s++\S")
LOWER_CASE_START = re.compile(
    r"(?<=[a-z]{2}[.!?] )(?<!\d [a-z]{2}\. )(?<!\d [a-z]{3}\. )(?!(?:is|are|has|of|and|or)\b)[a-z]"
)
"""A letter that would be a capital, had the text any. A number's unit ("5 ft. high") is no stop."""
LETTERED = re.compile(r"(?i:\b(?:vitamin|type|plan|group|class|option|grade|hepatitis)) [A-Z]\.(?= [A-Z])")
"""A letter that the splitter would take for an initial."""


def split_sentences(text: str) -> list[str]:
    if not INNER_STOP.search(text):
        return [text]
    # The splitter goes by capitals, so it is shown some where punctuated text has none.
    is_caseless = text.islower() and text.endswith((".", "!", "?"))
    shown = LOWER_CASE_START.sub(lambda letter: letter[0].upper(), text) if is_caseless else text
    cuts = sorted({0, *_splitter().detect(shown), *(one.end() for one in LETTERED.finditer(text)), len(text)})
    return [sentence for start, end in pairwise(cuts) if (sentence := text[start:end].strip())]


@lru_cache(maxsize=1 << 16)
def ends_sentence(word: str, before: str) -> bool:
    """Whether the stop of `word` ends a sentence when the word `before` comes next."""
    return len(split_sentences(f"It is {word} {before} one")) > 1


@cache
def _splitter() -> Any:
    from yasbd import BoundaryDetector  # Most files have one sentence a line and never need it.

    return BoundaryDetector(lang="en")
