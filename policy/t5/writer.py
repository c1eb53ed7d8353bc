"""Writing sentences, and the probabilities of written ones under the same distribution."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from modeling.batching import pad, send
from policy.t5.network import MASKED, T5, KeysValues, Memory, select_rows
from policy.t5.text import Prompt, Vocabulary

MAX_NEW_TOKENS = 80
BLOCK = 128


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

    def target(self, text: str) -> tuple[int, ...]:
        """The tokens to learn for `text`, less the characters that T5 cannot write."""
        tokens = (token for token in self._vocabulary.tokens(text) if token not in self._vocabulary.special)
        return (*tokens, self._vocabulary.end)

    def log_probabilities(self, rows: Sequence[tuple[Prompt, tuple[int, ...]]], temperature: float) -> Tensor:
        """Of every token of every (prompt, target), in one flat tensor."""
        memory = self._encode([prompt for prompt, _ in rows])
        tokens, real = pad([(self._start, *target) for _, target in rows], self._device)
        states, wanted = self._t5.decode(tokens[:, :-1], real[:, 1:], memory), tokens[:, 1:][real[:, 1:]]
        return self._distribution(states, temperature).gather(1, wanted[:, None])[:, 0]

    def write(
        self, prompts: Sequence[Prompt], temperature: float, rng: torch.Generator | None
    ) -> list[Written]:
        """Samples with `rng`, or takes the likeliest token without one."""
        memory, device = self._encode(prompts), self._device
        past: list[KeysValues] = []
        rows = list(range(len(prompts)))
        tokens: list[list[int]] = [[] for _ in prompts]
        logps: list[list[float]] = [[] for _ in prompts]
        last = torch.full((len(rows), 1), self._start, device=device)
        for _ in range(MAX_NEW_TOKENS):
            logp = self._distribution(self._t5.decode(last, last >= 0, memory, past), temperature)
            last = _pick(logp, rng)
            chosen = zip(rows, last[:, 0].tolist(), logp.gather(1, last)[:, 0].tolist(), strict=True)
            for row, token, score in chosen:
                if tokens[row][-1:] != [self._vocabulary.end]:
                    tokens[row].append(token)
                    logps[row].append(score)
            going = [i for i, row in enumerate(rows) if tokens[row][-1] != self._vocabulary.end]
            if not going:
                break
            if len(going) <= 0.75 * len(rows):  # dropping rows copies the caches, so not after every token
                index, rows = torch.tensor(going, device=device), [rows[i] for i in going]
                memory, past, last = memory.rows(index), select_rows(past, index), last[index]
        return [
            Written(self._vocabulary.decode(own, prompt), tuple(own), tuple(scores))
            for prompt, own, scores in zip(prompts, tokens, logps, strict=True)
        ]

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


def _pick(logp: Tensor, rng: torch.Generator | None) -> Tensor:
    """A block of the vocabulary and then a token in it, since a CPU scans a long row slowly."""
    size = math.gcd(logp.shape[1], BLOCK)
    blocks, rows = logp.unflatten(1, (-1, size)), torch.arange(len(logp), device=logp.device)
    if rng is None:
        block = blocks.amax(2).argmax(1)
        return (block * size + blocks[rows, block].argmax(1))[:, None]
    mass = blocks.exp()
    block = _draw(mass.sum(2), rng)
    return (block * size + _draw(mass[rows, block], rng))[:, None]


def _draw(mass: Tensor, rng: torch.Generator) -> Tensor:
    """By inverse transform, which draws one random number a row where `multinomial` draws one an entry."""
    cumulative = mass.cumsum(1)
    uniform = 1 - torch.rand(len(mass), 1, generator=rng).to(mass.device)  # never 0, a masked token's sum
    return torch.searchsorted(cumulative, uniform * cumulative[:, -1:])[:, 0]
