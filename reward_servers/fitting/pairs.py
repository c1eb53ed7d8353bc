"""Labelled phrase pairs, and their split by word."""

import re
import zlib
from collections.abc import Iterator
from functools import cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

import snowballstemmer

from entailment.textfile import read_lines
from reward_servers.logic.relations import CONVERSE, SYMBOLS, Relation, read_symbols
from reward_servers.logic.words import FUNCTION_WORDS, words

_stem = snowballstemmer.stemmer("english").stemWord


class PhrasePair(NamedTuple):
    first: str
    second: str
    relation: Relation

    def swapped(self) -> "PhrasePair":
        return PhrasePair(self.second, self.first, CONVERSE[self.relation])


TABLE_1 = [
    PhrasePair("mistake", "error", Relation.EQUIVALENCE),
    PhrasePair("sunflower", "flower", Relation.FORWARD),
    PhrasePair("flower", "sunflower", Relation.REVERSE),
    PhrasePair("usual", "unusual", Relation.NEGATION),
    PhrasePair("sunflower", "rose", Relation.ALTERNATION),
    PhrasePair("mammal", "nonhuman", Relation.COVER),
    PhrasePair("banana", "luck", Relation.INDEPENDENCE),
]
"""NLDR's examples, whose words are always test words."""
_TABLE_1_STEMS = {_stem(word) for pair in TABLE_1 for word in pair[:2]}


def _closed_class_pairs() -> Iterator[PhrasePair]:
    for line in read_lines(Path(__file__).with_name("closed_pairs.txt")):
        if not line.startswith("#"):
            left, symbol, right = re.split(f" ([{re.escape(SYMBOLS)}]) ", line)
            for first, second in product(left.split(", "), right.split(", ")):
                yield PhrasePair(first.strip("_"), second.strip("_"), *read_symbols(symbol))


CLOSED_CLASS = list(_closed_class_pairs())
_NEVER_HELD_OUT = {
    _stem(word) for word in (*FUNCTION_WORDS, *words(" ".join(f"{a} {b}" for a, b, _ in CLOSED_CLASS)))
}


def split_of(pair: PhrasePair) -> str:
    """`train` only if no word of the pair is held out, and `dev` only if none is a test word."""
    splits = {_word_split(word) for word in words(f"{pair.first} {pair.second}".replace("-", " "))}
    return "test" if "test" in splits else "dev" if "dev" in splits else "train"


@cache
def _word_split(word: str) -> str:
    stem = _stem(word.removeprefix("non"))
    if {stem, _stem(word)} & _TABLE_1_STEMS:
        return "test"
    if not stem or {stem, _stem(word)} & _NEVER_HELD_OUT:
        return "train"
    bucket = zlib.crc32(stem.encode()) % 100
    return "test" if bucket < 5 else "dev" if bucket < 8 else "train"
