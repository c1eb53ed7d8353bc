"""Files of sentences, and how well a choice from them covers the gold trees."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from entailment.errors import InputError, require
from entailment.rows import Row
from entailment.textfile import read_lines
from entailment.tree import wording

MARKER = re.compile(r"^\s*(?:[-*•–]|\(?\d{1,6}[.)]|sent\d+:)\s+")
"""A list's bullet or number."""
SIGNIFICANT = re.compile(r"!=|-?\d+(?:[.,:/-]\d+)*|\w+|[^\w\s.,;:!?/'\"()‘’“”–—-]")
"""Numbers, words and signs, but not a sentence's punctuation."""
MAX_CHARACTERS = 5000


def read_sentences(path: Path) -> list[str]:
    """A sentence on each line or, in a `.json` file, a list or mapping of them. Repeats are dropped."""
    suffix, lines = path.suffix.lower(), read_lines(path)
    require(
        suffix not in (".csv", ".tsv", ".jsonl"),
        f"{path} looks like a table. Give a text file with one sentence on each line, or a .json list.",
    )
    sentences = _from_json(path, lines) if suffix == ".json" else [MARKER.sub("", line) for line in lines]
    for number, sentence in enumerate(sentences, 1):
        require(
            len(sentence) <= MAX_CHARACTERS,
            f"{path}: sentence {number} is over {MAX_CHARACTERS} characters long. Put one on each line.",
        )
    require(found := distinct(sentences), f"{path} holds no sentences.")
    return found


def distinct(sentences: Iterable[str]) -> list[str]:
    """The first spelling of each. Signs count, so that "x < 2" and "x > 2" both stay."""
    first: dict[str, str] = {}
    for sentence in sentences:
        if wording(sentence):
            first.setdefault(" ".join(SIGNIFICANT.findall(sentence.casefold())), sentence.strip())
    return list(first.values())


def _from_json(path: Path, lines: list[str]) -> list[str]:
    try:
        content = json.loads("\n".join(lines))
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: this is not JSON ({error.msg}).") from error
    sentences = list(content.values()) if isinstance(content, dict) else content
    require(
        isinstance(sentences, list) and all(isinstance(sentence, str) for sentence in sentences),
        f"{path} must hold a list of sentences, or a mapping from ids to sentences.",
    )
    return sentences


@dataclass(frozen=True)
class Coverage:
    """Means over the problems, as fractions."""

    all_leaves: float
    """Every gold leaf is offered, ignoring case and punctuation."""
    all_leaves_verbatim: float
    """The official scorer accepts a leaf only letter for letter."""
    recall: float


def coverage(offered: Sequence[Iterable[str]], gold: Sequence[Row]) -> Coverage:
    figures = []
    for sentences, row in zip(map(set, offered), gold, strict=True):
        leaves = {row.facts[name] for step in row.proof for name in step.premises if name in row.facts}
        worded = set(map(wording, sentences))
        found = [wording(leaf) in worded for leaf in leaves]
        figures.append((all(found), leaves <= sentences, fmean(found)))
    return Coverage(*map(fmean, zip(*figures, strict=True)))
