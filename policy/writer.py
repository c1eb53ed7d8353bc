"""Writing sentences, and the probabilities of written ones under the same distribution."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from modeling.batching import pad, send
from policy.t5 import MASKED, T5, KeysValues, Memory, select_rows
from policy.text import Prompt, Vocabulary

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
        self._penalty = torch.where(unwritable, MASKED, 0.0).to(t5.model.device)

    def target(self, text: str) -> tuple[int, ...]:
        """The tokens to learn for `text`, less the characters that T5 cannot write."""
        tokens = (token for token in self._vocabulary.tokens(text) if token not in self._vocabulary.special)
        return (*tokens, self._vocabulary.end)

    def log_probabilities(self, rows: Sequence[tuple[Prompt, tuple[int, ...]]], temperature: float) -> Tensor:
        """Of every token of every (prompt, target), in one flat tensor."""
        memory = self._encode([prompt for prompt, _ in rows])
        tokens, real = pad([(self._start, *target) for _, target in rows], self._penalty.device)
        places = real[:, 1:].nonzero(as_tuple=True)
        states = self._t5.decode(self._t5.dropout(self._t5.embed(tokens[:, :-1])), memory)[places]
        return self._distribution(states, temperature).gather(1, tokens[:, 1:][places][:, None])[:, 0]

    def write(
        self, prompts: Sequence[Prompt], temperature: float, rng: torch.Generator | None
    ) -> list[Written]:
        """Samples with `rng`, or takes the likeliest token without one."""
        memory, device = self._encode(prompts), self._penalty.device
        past: list[KeysValues] = []
        rows = list(range(len(prompts)))
        tokens: list[list[int]] = [[] for _ in prompts]
        logps: list[list[float]] = [[] for _ in prompts]
        last = torch.full((len(rows), 1), self._start, device=device)
        for _ in range(MAX_NEW_TOKENS):
            logp = self._distribution(self._t5.decode(self._t5.embed(last), memory, past)[:, 0], temperature)
            last = logp.argmax(1, keepdim=True) if rng is None else _sample(logp, rng)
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
            Written(self._vocabulary.decode(own), tuple(own), tuple(scores))
            for own, scores in zip(tokens, logps, strict=True)
        ]

    def _encode(self, prompts: Sequence[Prompt]) -> Memory:
        distinct = {prompt: row for row, prompt in enumerate(dict.fromkeys(prompts))}
        _, memory = self._t5.encode([self._vocabulary.encode(prompt) for prompt in distinct])
        if len(distinct) == len(prompts):
            return memory
        return memory.rows(send([distinct[prompt] for prompt in prompts], self._penalty.device))

    def _distribution(self, states: Tensor, temperature: float) -> Tensor:
        return torch.add(self._penalty, self._t5.logits(states), alpha=1 / temperature).log_softmax(-1)


def _sample(logp: Tensor, rng: torch.Generator) -> Tensor:
    """By inverse transform, which draws one random number a row where `multinomial` draws one a token."""
    cumulative = logp.exp().cumsum(1)
    uniform = 1 - torch.rand(len(logp), 1, generator=rng).to(logp.device)  # never 0, a masked token's sum
    return torch.searchsorted(cumulative, uniform * cumulative[:, -1:])
