"""The words that a conclusion may have: those of its prompt, their inflections, and the common ones."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, pairwise
from pathlib import Path
from typing import NamedTuple

from entailment.inflection import forms
from policy.t5.text import Prompt, Vocabulary, sentences_of

COMMON_WORDS = Path(__file__).with_name("common_words.txt").read_text(encoding="utf-8").split()
"""Trained models depend on this list."""
CORE = re.compile(r"\w(?:.*\w)?")
"""A word without the punctuation around it."""
POSSESSIVE = re.compile(r"(?<=\w)['’]s$")
PUNCTUATION, SPACE = ',;:()"', "▁"
ROOT = 0
STRIDE = 1 << 24
"""An edge is `parent * STRIDE + token`. Numbers are far quicker to keep and to copy than pairs."""

type Spelling = tuple[int, ...]


class Trie(NamedTuple):
    """Words by their tokens. A sentence is a walk that may start again from the root wherever a word ends."""

    nodes: dict[int, int]
    """The node that each edge leads to. They are numbered from 1, in this order."""
    ends: set[int]

    def extended(self, spellings: Iterable[Spelling]) -> "Trie":
        nodes, ends = dict(self.nodes), set(self.ends)
        for spelling in spellings:
            node = ROOT
            for token in spelling:
                node = nodes.setdefault(node * STRIDE + token, len(nodes) + 1)
            ends.add(node)
        return Trie(nodes, ends)

    def walk(self, tokens: Sequence[int]) -> list[int]:
        """The node after each token. Only a word's first token has T5's space, so there is one way."""
        node = ROOT
        return [node := self.nodes.get(node * STRIDE + token) or self.nodes[token] for token in tokens]

    def whole_words(self, tokens: Spelling) -> Spelling:
        """Without a last word that the limit on length has cut short."""
        return tokens[
            : max((n for n, node in enumerate(self.walk(tokens), 1) if node in self.ends), default=0)
        ]


class Copying:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._always = {spelling for word in COMMON_WORDS for spelling in self._spelled(word)}
        self._common = Trie({}, {ROOT}).extended([(vocabulary.end,), *sorted(self._always)])
        self.trie = lru_cache(maxsize=1 << 10)(self._trie)
        self._offered = lru_cache(maxsize=1 << 16)(self._offered_by)

    def target(self, prompt: Prompt, text: str) -> Spelling | None:
        """The text's tokens, or None if a word may not be written: without it, the sense could turn."""
        allowed, tokens = self._always.union(self._spellings(prompt)), list[int]()
        for word in self._vocabulary.words(text):
            options = map(self._spelled, (word, word.strip(PUNCTUATION)))
            if (spellings := next(filter(allowed.issuperset, options), None)) is None:
                return None
            tokens += chain.from_iterable(spellings)
        return tuple(tokens)

    def _trie(self, prompt: Prompt) -> Trie:
        return self._common.extended(self._spellings(prompt))

    def _spellings(self, prompt: Prompt) -> Iterable[Spelling]:
        words = chain.from_iterable(map(self._vocabulary.words, sentences_of(prompt)))
        return chain.from_iterable(map(self._offered, dict.fromkeys(words)))

    def _offered_by(self, word: str) -> list[Spelling]:
        cores = (POSSESSIVE.sub("", core) for core in CORE.findall(word))
        others = (form for core in cores for form in (*forms(core), f"{core},", f"{core}'s"))
        spellings = dict.fromkeys(chain.from_iterable(map(self._spelled, [word, *others])))
        return [spelling for spelling in spellings if spelling not in self._always]

    def _spelled(self, word: str) -> list[Spelling]:
        """Several, if T5 reads one of the word's characters as a space, as it does those of no width."""
        tokens = self._vocabulary.writable(word)
        pieces = self._vocabulary.tokenizer.convert_ids_to_tokens(tokens)
        starts = [n for n, piece in enumerate(pieces) if piece.startswith(SPACE)]
        return [tokens[start:end] for start, end in pairwise([*starts, len(tokens)])]
