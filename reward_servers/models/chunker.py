"""Chunkers. The answer is always the sentence's own words, in order."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import torch

from modeling.hardware import Hardware
from reward_servers.logic.chunking import chunk_by_rules, cut
from reward_servers.models.chat import ChatModel
from reward_servers.roles import Question

SEPARATOR = " |"
INSTRUCTION = (
    "Split the text into smaller chunks that can be inferred by natural logic. Put | between chunks."
)
EXAMPLES = (
    "a young fox | hunts | small birds | at night",
    "No student | who missed the bus | arrived | on time.",
    "copper | is a kind of | metal | that conducts heat",
    "melting ice | causes | the sea level | to rise",
    "If the shop | is closed, | we | will buy | fresh bread | or rice | tomorrow.",
    "the roots | of a tree | absorb | water | from the soil",
)


class _Copy(NamedTuple):
    """A turn whose answer copies the sentence, and where in it the second and later words start."""

    ids: list[int]
    starts: list[int]


class LanguageModelChunker:
    """Feeds the model a copy of the sentence, and cuts wherever it would rather write the separator.

    One pass decides every cut. Decoding them one by one is slower, and slides into a chunk for each word.
    """

    def __init__(self, name: str, hardware: Hardware, token_budget: int = 2048) -> None:
        examples = [(example.replace(SEPARATOR, ""), example) for example in EXAMPLES]
        self.chat = ChatModel(name, hardware, INSTRUCTION, examples, token_budget)
        self.fingerprint = self.chat.fingerprint
        self._separator = self.chat.encode(SEPARATOR)[0]

    @torch.inference_mode()
    def __call__(self, questions: Sequence[Question]) -> list[list[str]]:
        sentences = [sentence.split() for (sentence,) in questions]
        copies = [self.copy(words) for words in sentences if len(words) > 1]
        margins = iter(self.margins(copies))
        return [cut(words, [m > 0 for m in next(margins)] if len(words) > 1 else []) for words in sentences]

    def copy(self, words: Sequence[str]) -> _Copy:
        (turn,) = self.chat.turns([" ".join(words)])
        pieces = [
            self.chat.encode(f" {word}" if i else word) or [self._separator] for i, word in enumerate(words)
        ]
        starts = list(accumulate(map(len, pieces[:-1]), initial=len(turn)))[1:]
        return _Copy([*turn, *(token for piece in pieces[:-1] for token in piece), pieces[-1][0]], starts)

    def margins(self, copies: Sequence[_Copy]) -> list[list[float]]:
        """Between each two words, the separator's logit less that of the next word's first token."""
        margins = []
        for states, (ids, starts) in zip(self.chat.states([c.ids[:-1] for c in copies]), copies, strict=True):
            logits = self.chat.logits(
                states[[i - 1 for i in starts]], [(self._separator, ids[i]) for i in starts]
            )
            margins.append((logits[:, 0] - logits[:, 1]).tolist())
        return margins


class RuleChunker:
    fingerprint = "rules"

    def __call__(self, questions: Sequence[Question]) -> list[list[str]]:
        return [chunk_by_rules(sentence) for (sentence,) in questions]
