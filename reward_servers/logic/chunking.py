"""Cutting a sentence into chunks. Whoever picks the cuts, the chunks are the sentence's own words."""

from collections.abc import Sequence
from itertools import pairwise

from reward_servers.logic.words import ARTICLES, AUXILIARIES, FUNCTION_WORDS, PHRASE_OPENERS

_OPENERS = ARTICLES | AUXILIARIES | PHRASE_OPENERS


def cut(words: Sequence[str], between: Sequence[bool]) -> list[str]:
    """Chunks of `words`, where `between[i]` asks for a cut after word i."""
    edges = [0, *(i + 1 for i, wanted in enumerate(between) if wanted), len(words)]
    return [" ".join(words[start:end]) for start, end in pairwise(edges) if start < end]


def chunk_by_rules(sentence: str) -> list[str]:
    """Cut after a clause's punctuation, and before a function word that follows a content word."""
    words = sentence.split()
    between = [
        left[-1] in ",;:" or (right in _OPENERS and left not in FUNCTION_WORDS)
        for left, right in pairwise(word.lower() for word in words)
    ]
    return cut(words, between)
