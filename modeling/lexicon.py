"""English content words, and how rare each one is."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from functools import lru_cache
from pathlib import Path
from typing import Self

import snowballstemmer

from entailment.errors import require

FILE = "lexicon.json"
STOP_WORDS = frozenset(
    re.findall(
        r"\w+",
        """a an the this that these those it its they their them s of in on at to for from by with as into and
        or if then when is are was were be been being has have had do does will would can kind kinds mean
        means something""",
    )
)


@lru_cache(maxsize=1 << 16)
def _stem(word: str) -> str:
    """A stemmer keeps its word as state, so threads must not share one."""
    return snowballstemmer.stemmer("english").stemWord(word)


@lru_cache(maxsize=1 << 16)
def stems(sentence: str) -> tuple[str, ...]:
    """The distinct stems of the sentence's content words, in order of appearance."""
    words = re.findall(r"\w+", sentence.lower())
    return tuple(dict.fromkeys(_stem(word) for word in words if word not in STOP_WORDS))


@dataclass(frozen=True)
class Lexicon:
    sentences: int
    counts: dict[str, int]
    """In how many of the training sentences each stem occurs."""

    @classmethod
    def of(cls, sentences: Iterable[str]) -> Self:
        distinct = set(sentences)
        counts = Counter(stem for sentence in distinct for stem in stems(sentence))
        return cls(len(distinct), dict(sorted(counts.items())))

    @classmethod
    def load(cls, folder: Path) -> Self:
        require((folder / FILE).is_file(), f"The model folder {folder} has no {FILE}.")
        return cls(**json.loads((folder / FILE).read_text(encoding="utf-8")))

    def save(self, folder: Path) -> None:
        (folder / FILE).write_text(json.dumps(asdict(self)), encoding="utf-8")

    def weight(self, stem: str) -> float:
        """Inverse document frequency, scaled so that an unseen stem weighs 1."""
        return 1 - math.log1p(self.counts.get(stem, 0)) / math.log(self.sentences + 2)
