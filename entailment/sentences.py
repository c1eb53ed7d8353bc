"""A user's sentences, and the one spelling in which the models read them."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from entailment.errors import InputError, require
from entailment.reading.files import placed_sentences
from entailment.textfile import name_of

WORD = re.compile(r"\w")
PUNCTUATION = re.compile(r"[/,;:](?:(?<!\d.)|(?!\d))|[()]|'s\b")
"""What EntailmentBank sets apart with spaces."""
TYPOGRAPHY = str.maketrans("‘’“”–—", "''\"\"--", "\u200b\ufeff\u00ad")
MAX_CHARACTERS = 5000


def read_sentences(path: Path) -> list[str]:
    """From a list, prose, a table or JSON. Repeats are dropped."""
    sentences = []
    for place, sentence in placed_sentences(path):
        if len(sentence) > MAX_CHARACTERS:
            raise InputError(
                f"{place}: a sentence is over {MAX_CHARACTERS} characters long. Put one on each line."
            )
        sentences.append(sentence)
    require(found := distinct(sentences), f"{name_of(path)} holds no sentences.")
    return found


def distinct(sentences: Iterable[str]) -> list[str]:
    """The first spelling of each."""
    return list(spellings(sentences).values())


def spellings(sentences: Iterable[str]) -> dict[str, str]:
    """The first spelling of each sentence that has words, by its `plain` one."""
    first: dict[str, str] = {}
    for sentence in sentences:
        if WORD.search(sentence):
            first.setdefault(plain(sentence), sentence.strip())
    return first


def plain(sentence: str) -> str:
    """One spelling for those that differ in case, spacing, typography or the final stop."""
    text = sentence if sentence.isascii() else unicodedata.normalize("NFC", sentence).translate(TYPOGRAPHY)
    return " ".join(PUNCTUATION.sub(r" \g<0> ", text.lower()).split()).rstrip(".!;, ")


def tidy(sentence: str) -> str:
    """Without the spaces that `plain`, and so a model, puts around punctuation."""
    return re.sub(r" (?=[,;:)]|'s\b)|(?<=\() ", "", sentence)
