"""HELP-Contexts (Rozanova et al. 2021): sentences with a slot x, labelled upward or downward."""

import csv
import zlib
from collections import defaultdict
from pathlib import Path
from statistics import mode

from entailment.errors import require
from entailment.textfile import read_lines
from reward_servers.fitting.grammar import Marked
from reward_servers.logic.relations import Polarity
from reward_servers.logic.words import OPERATORS
from reward_servers.models.monotonicity import EMPTY_SLOT, sentence_words


def read_help_contexts(folder: Path) -> dict[str, list[Marked]]:
    """Distinct contexts by split. A tenth of train serves as dev, and test loses what train also holds."""
    train, test = (_read(folder / f"help_contexts_{split}.tsv") for split in ("train", "test"))
    seen = {context.words for context in train}
    dev = [context for context in train if zlib.crc32(" ".join(context.words).encode()) % 10 == 0]
    return {
        "train": [context for context in train if context not in dev and not lost_its_operator(context)],
        "dev": dev,
        "test": [context for context in test if context.words not in seen],
    }


def lost_its_operator(context: Marked) -> bool:
    """In "he ate x", from "he ate nothing", the slot swallowed the word that the downward label is for."""
    return Polarity.DOWN in context.polarities and (OPERATORS | {"nor"}).isdisjoint(context.words)


def _read(path: Path) -> list[Marked]:
    labels = defaultdict(list)
    for number, row in enumerate(csv.DictReader(read_lines(path), delimiter="\t"), 2):
        usable = row.get("context") and row.get("monotonicity") in ("up", "down")
        require(usable, f"{path}, line {number}: expected a context, and a monotonicity of up or down.")
        labels[sentence_words(row["context"].replace("~", " "))].append(Polarity[row["monotonicity"].upper()])
    return [
        Marked(words, tuple(mode(votes) if i == words.index(EMPTY_SLOT) else None for i in range(len(words))))
        for words, votes in labels.items()
        if EMPTY_SLOT in words
    ]
