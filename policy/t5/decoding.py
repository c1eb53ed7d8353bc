"""A batch of sentences, written together. A pass has fixed shapes and never waits for a GPU.

A pass reads each row's last token and a draft of the next ones, and keeps its choices for as long as the
draft agreed with them. Each position has its own random numbers, so drafts change no sentence.
"""

from typing import NamedTuple

import torch
from torch import Tensor

from modeling.batching import send
from modeling.graphs import GraphRecorder
from policy.t5.drafts import CONTEXT, Drafts
from policy.t5.network import T5, Memory
from policy.t5.outputs import Output
from policy.t5.sampling import pick

SPAN = 32
"""The cache grows by so many tokens at a time. Most conclusions are shorter."""
WIDEST = 8
"""The most tokens of one row in a pass."""


class Pace(NamedTuple):
    tokens: int
    """A pass of so many tokens takes little longer than reading the weights. Drafts fill it up."""
    stride: int
    """Passes between two looks at which rows have ended."""
    share: float
    rows: int
    """Ended rows are dropped once they are `share` of the batch and as many as `rows`."""


PACES = {"cpu": Pace(32, 1, 0.25, 1), "cuda": Pace(1024, 2, 0.5, 64)}
"""Dropping rows copies the caches, and a GPU must then record its graph again."""


class Decoding:
    def __init__(
        self,
        t5: T5,
        output: Output,
        memory: Memory,
        drafts: Drafts,
        limits: Tensor,
        end: int,
        temperature: float,
        rng: torch.Generator | None,
    ) -> None:
        """Samples with `rng`, or is greedy without one. `limits`, on the host, bound the rows' lengths."""
        self._t5, self._output, self._memory, self._drafts = t5, output, memory, drafts
        self._end, self._temperature, self._device = end, temperature, (device := memory.bias.device)
        size, longest = len(limits), int(limits.max())
        self._pace, self._limits = PACES[device.type], send(limits, device)
        # A row that has ended goes on choosing, just past its end, until it is dropped.
        self._options = torch.zeros(size, CONTEXT + longest + 2 * WIDEST, dtype=torch.long, device=device)
        self._logps = torch.zeros(size, longest + 2 * WIDEST, device=device)
        # Never 0, which would pick a masked token.
        self._uniforms = send(1 - torch.rand(longest, size, 2, generator=rng), device) if rng else None
        self._rows = torch.arange(size, device=device)
        self._written = torch.zeros_like(self._rows)
        self._ended = torch.zeros_like(self._rows, dtype=torch.bool)
        self._cache = t5.cache(size, SPAN)

    def run(self, recorder: GraphRecorder) -> tuple[Tensor, Tensor]:
        """Tokens and their log-probabilities [B, T]. What follows a row's end or limit means nothing."""
        pace, every, step = self._pace, self._rows[:, None], None
        self._step()  # The first is not recorded, since it also prepares the matrices.
        while True:
            written, ended = torch.stack([self._written, self._ended]).cpu()
            if not len(going := (ended == 0).nonzero()[:, 0]):
                return self._output.tokens(every, self._options[:, CONTEXT:]), self._logps
            needed = int(written.max()) + pace.stride * WIDEST
            if needed > self._cache.capacity or ended.sum() >= max(pace.rows, pace.share * len(ended)):
                self._keep(going, max(self._cache.capacity, needed + -needed % SPAN))
                step = None
            step = step or recorder.record(self._step)
            for _ in range(pace.stride):
                step()

    def _step(self) -> None:
        rows, written = self._rows[:, None], self._written[:, None]
        width = max(1, min(WIDEST, self._pace.tokens // len(rows)))
        recent = self._options[rows, written + torch.arange(CONTEXT, device=self._device)]
        draft = self._drafts(self._rows, recent, width - 1)
        places = written + torch.arange(width, device=self._device)
        chosen, logps = self._choose(torch.cat([recent[:, -1:], draft], 1), places)
        self._options[rows, CONTEXT + places], self._logps[rows, places] = chosen, logps
        reached = written + 1 + (chosen[:, :-1] == draft).cumprod(1).sum(1, keepdim=True)
        ends = (self._output.tokens(rows, chosen) == self._end) & (places < reached)
        self._written.copy_(torch.where(self._ended, self._written, reached[:, 0]))
        self._ended |= ends.any(1) | (self._written >= self._limits[self._rows])

    def _choose(self, last: Tensor, places: Tensor) -> tuple[Tensor, Tensor]:
        """The option after each of `last` [n, Q], and its log-probability."""
        rows, start = self._rows[:, None].expand_as(last), self._t5.model.config.decoder_start_token_id
        tokens = self._output.tokens(rows, last).masked_fill(places == 0, start)
        states = self._t5.advance(tokens, places, self._memory, self._cache)
        logp = self._output.logp(states / self._temperature, rows.flatten(), last.flatten())
        uniforms = self._uniforms
        if uniforms is not None:
            uniforms = uniforms[places.clamp(max=len(uniforms) - 1).flatten(), rows.flatten()]
        chosen = pick(logp, uniforms)
        return chosen.view_as(last), logp.gather(1, chosen[:, None]).view_as(last)

    def _keep(self, going: Tensor, capacity: int) -> None:
        index, old = send(going, self._device), self._cache
        self._rows, self._written, self._ended = self._rows[index], self._written[index], self._ended[index]
        self._memory, self._cache = self._memory.rows(index), self._t5.cache(len(going), capacity)
        self._cache.layers[..., : old.capacity, :] = old.layers.index_select(2, index)
