"""The familiar part of WordNet 3.0, read from its database files."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from entailment.errors import InputError
from entailment.textfile import read_lines
from reward_servers.logic.words import FUNCTION_WORDS

PARTS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
Key = tuple[str, str]


@dataclass(frozen=True)
class Synset:
    part: str
    topic: int
    """The number of its lexicographer file, such as 5 for animals and 13 for food."""
    lemmas: list[str]
    """Only familiar words whose usual meaning this is, so there may be none."""
    first_lemma: str
    pointers: dict[str, list[Key]]
    examples: list[str]


class WordNet:
    def __init__(self, folder: Path) -> None:
        try:
            lines = {part: _entries(folder / f"data.{name}") for part, name in PARTS.items()}
            glosses = " ".join(line.partition("|")[2] for entries in lines.values() for line in entries)
            self.frequency = Counter(re.findall(r"[a-z]+", glosses.lower()))
            usual = self._usual_senses(folder)
            self.synsets = {
                (part, line[:8]): _synset(part, line, usual)
                for part, entries in lines.items()
                for line in entries
            }
        except (ValueError, IndexError) as error:
            raise InputError(f"{folder} does not hold WordNet's database files: {error}.") from error

    def linked(self, synset: Synset, pointer: str) -> list[Synset]:
        """`@` leads to hypernyms, `~` to hyponyms, `!` to antonyms and `&` to similar adjectives."""
        return [self.synsets[key] for key in synset.pointers.get(pointer, [])]

    def _usual_senses(self, folder: Path) -> set[tuple[str, Key]]:
        """A word's first sense, and its second if that was seen in use, in the parts of speech it favours."""
        senses: dict[str, list[tuple[int, str, list[str]]]] = defaultdict(list)
        for part, name in PARTS.items():
            for lemma, _, count, *rest in map(str.split, _entries(folder / f"index.{name}")):
                offsets, attested = rest[-int(count) :], int(rest[-int(count) - 1])
                words = lemma.split("_")
                known = min(self.frequency[word] + self.frequency[word + "s"] for word in words) >= 3
                if (
                    known
                    and len(words) <= (2 if attested else 1)
                    and len(lemma) > 2
                    and lemma not in FUNCTION_WORDS
                ):
                    senses[lemma].append((attested, part, offsets[: 2 if attested > 1 else 1]))
        return {
            (lemma, (part, offset))
            for lemma, options in senses.items()
            for attested, part, offsets in options
            if 2 * attested >= max(options)[0]
            for offset in offsets
        }


def _entries(path: Path) -> list[str]:
    return [line for line in read_lines(path) if not line.startswith(" ")]  # the licence is indented


def _synset(part: str, line: str, usual: set[tuple[str, Key]]) -> Synset:
    record, _, gloss = line.partition("|")
    offset, topic, _, count, *fields = record.split()
    end = 2 * int(count, 16)
    lemmas = [lemma.partition("(")[0] for lemma in fields[:end:2]]
    pointers = defaultdict(list)
    for start in range(end + 1, end + 1 + 4 * int(fields[end]), 4):
        symbol, target, target_part = fields[start : start + 3]
        pointers[symbol].append((target_part.replace("s", "a"), target))
    familiar = [lemma.replace("_", " ") for lemma in lemmas if (lemma, (part, offset)) in usual]
    return Synset(part, int(topic), familiar, lemmas[0], pointers, re.findall(r'"([^"]+)"', gloss))
