"""Writing sentences, and the probabilities of written ones under the same distribution."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import torch
from torch import Tensor

from modeling.batching import send
from modeling.graphs import GraphRecorder
from policy.t5.decoding import Decoding
from policy.t5.network import MASKED, T5, Memory
from policy.t5.text import Prompt, Vocabulary

MAX_NEW_TOKENS = 80


class Written(NamedTuple):
    text: str
    tokens: tuple[int, ...]
    """With the end token, unless the limit came first."""
    logps: tuple[float, ...]


class Writer:
    def __init__(self, t5: T5, vocabulary: Vocabulary) -> None:
        self._t5, self._vocabulary = t5, vocabulary
        self._start: int = t5.model.config.decoder_start_token_id
        unwritable = torch.arange(t5.model.config.vocab_size) >= len(vocabulary.tokenizer)
        unwritable[list(vocabulary.special - {vocabulary.end})] = True
        self._device = t5.model.device
        self._unwritable = unwritable.nonzero()[:, 0].to(self._device)
        self._recorder = GraphRecorder(self._device)
        self.limit: Callable[[Prompt], int] = lambda _: MAX_NEW_TOKENS
        """The most tokens that are written for a prompt."""

    def target(self, text: str) -> tuple[int, ...]:
        """The tokens to learn for `text`, less the characters that T5 cannot write."""
        tokens = (token for token in self._vocabulary.tokens(text) if token not in self._vocabulary.special)
        return (*tokens, self._vocabulary.end)

    def log_probabilities(self, rows: Sequence[tuple[Prompt, tuple[int, ...]]], temperature: float) -> Tensor:
        """Of every token of every (prompt, target), in one flat tensor."""
        memory = self._encode([prompt for prompt, _ in rows])
        states = self._t5.decode([(self._start, *target[:-1]) for _, target in rows], memory)
        wanted = send([token for _, target in rows for token in target], self._device)
        return self._distribution(states, temperature).gather(1, wanted[:, None])[:, 0]

    def write(
        self, prompts: Sequence[Prompt], temperature: float, rng: torch.Generator | None
    ) -> list[Written]:
        """Samples with `rng`, or takes the likeliest token without one."""
        limits, end = list(map(self.limit, prompts)), self._vocabulary.end
        distribution = partial(self._distribution, temperature=temperature)
        decoding = Decoding(self._t5, distribution, self._encode(prompts), torch.tensor(limits), end, rng)
        decoding.run(self._recorder)
        written = []
        for prompt, limit, tokens, logps in zip(
            prompts, limits, decoding.tokens.T.tolist(), decoding.logps.T.tolist(), strict=True
        ):
            count = min(limit, [*tokens, end].index(end) + 1)
            own = tuple(tokens[:count])
            written.append(Written(self._vocabulary.decode(own, prompt), own, tuple(logps[:count])))
        return written

    def _encode(self, prompts: Sequence[Prompt]) -> Memory:
        distinct = {prompt: row for row, prompt in enumerate(dict.fromkeys(prompts))}
        _, memory = self._t5.encode([self._vocabulary.encode(prompt) for prompt in distinct])
        if len(distinct) == len(prompts):
            return memory
        return memory.rows(send([distinct[prompt] for prompt in prompts], self._device))

    def _distribution(self, states: Tensor, temperature: float) -> Tensor:
        logits = self._t5.logits(states / temperature)
        with torch.no_grad():  # a masked token's gradient is zero as it is
            logits.index_fill_(1, self._unwritable, MASKED)
        return logits.log_softmax(-1, dtype=torch.float32)
