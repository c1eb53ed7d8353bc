"""Writing sentences, and the probabilities of written ones under the same distribution."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import torch
from torch import Tensor

from modeling.batching import send
from modeling.graphs import GraphRecorder
from policy.t5.copying import Copying
from policy.t5.decoding import Decoding
from policy.t5.drafts import Drafts
from policy.t5.network import T5, Memory
from policy.t5.outputs import CopiedOutput, FreeOutput, Output
from policy.t5.text import Prompt, Vocabulary, sentences_of

MAX_NEW_TOKENS = 80


class Written(NamedTuple):
    text: str
    tokens: tuple[int, ...]
    """With the end token, unless the limit came first."""
    logps: tuple[float, ...]


class Writer:
    def __init__(self, t5: T5, vocabulary: Vocabulary, copies: bool) -> None:
        self._copying = Copying(vocabulary) if copies else None
        self._t5, self._vocabulary = t5, vocabulary
        self._start: int = t5.model.config.decoder_start_token_id
        unwritable = torch.arange(t5.model.config.vocab_size) >= len(vocabulary.tokenizer)
        unwritable[list(vocabulary.special - {vocabulary.end})] = True
        self._device = t5.model.device
        self._unwritable = unwritable.nonzero()[:, 0].to(self._device)
        self._recorder = GraphRecorder(self._device)
        self.limit: Callable[[Prompt], int] = lambda _: MAX_NEW_TOKENS
        """The most tokens that are written for a prompt."""

    def target(self, prompt: Prompt, text: str) -> tuple[int, ...]:
        """The tokens to learn for `text`, and none if it cannot be written for this prompt."""
        if self._copying:
            tokens = self._copying.target(prompt, text)
            return () if tokens is None else (*tokens, self._vocabulary.end)
        return self._spelled(text)

    def log_probabilities(self, rows: Sequence[tuple[Prompt, tuple[int, ...]]], temperature: float) -> Tensor:
        """Of every token of every (prompt, target), in one flat tensor."""
        prompts = [prompt for prompt, _ in rows]
        states = self._t5.decode([(self._start, *target[:-1]) for _, target in rows], self._encode(prompts))
        output = self._output(prompts)
        paths = (output.path(row, target) for row, (_, target) in enumerate(rows))
        moves = [(row, *move) for row, path in enumerate(paths) for move in pairwise((0, *path))]
        owners, last, wanted = send(moves, self._device).unbind(1)
        return output.logp(states / temperature, owners, last).gather(1, wanted[:, None])[:, 0]

    def write(
        self, prompts: Sequence[Prompt], temperature: float, rng: torch.Generator | None
    ) -> list[Written]:
        """Samples with `rng`, or takes the likeliest token without one."""
        limits, end = list(map(self.limit, prompts)), self._vocabulary.end
        memory, output = self._encode(prompts), self._output(prompts)
        sources = [
            [output.path(row, self._spelled(text)) for text in reversed(sentences_of(prompt))]
            for row, prompt in enumerate(prompts)
        ]
        drafts = Drafts(sources, self._device)
        decoding = Decoding(self._t5, output, memory, drafts, torch.tensor(limits), end, temperature, rng)
        written, chosen = [], map(Tensor.tolist, decoding.run(self._recorder))
        for prompt, limit, tokens, logps in zip(prompts, limits, *chosen, strict=True):
            count = min(limit, [*tokens, end].index(end) + 1)
            own = tuple(tokens[:count])
            shown = self._copying.trie(prompt).whole_words(own) if self._copying else own
            written.append(Written(self._vocabulary.decode(shown, prompt), own, tuple(logps[:count])))
        return written

    def _spelled(self, text: str) -> tuple[int, ...]:
        tokens, special = self._vocabulary.tokens(text), self._vocabulary.special
        return (*(token for token in tokens if token not in special), self._vocabulary.end)

    def _encode(self, prompts: Sequence[Prompt]) -> Memory:
        distinct = {prompt: row for row, prompt in enumerate(dict.fromkeys(prompts))}
        _, memory = self._t5.encode([self._vocabulary.encode(prompt) for prompt in distinct])
        if len(distinct) == len(prompts):
            return memory
        return memory.rows(send([distinct[prompt] for prompt in prompts], self._device))

    def _output(self, prompts: Sequence[Prompt]) -> Output:
        if self._copying:
            return CopiedOutput(self._t5, list(map(self._copying.trie, prompts)), self._device)
        return FreeOutput(self._t5, self._unwritable)
