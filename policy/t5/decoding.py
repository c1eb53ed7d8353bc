"""A batch of sentences, written a token at a time. A step has fixed shapes and never waits for a GPU."""

from typing import NamedTuple

import torch
from torch import Tensor

from modeling.batching import send
from modeling.graphs import GraphRecorder
from policy.t5.network import T5, Memory
from policy.t5.outputs import Output
from policy.t5.sampling import pick

SPAN = 32
"""The cache grows by so many tokens at a time. Most conclusions are shorter."""


class Pace(NamedTuple):
    stride: int
    """Tokens between two looks at which rows have ended."""
    share: float
    rows: int
    """Ended rows are dropped once they are `share` of the batch and as many as `rows`."""


PACES = {"cpu": Pace(1, 0.25, 1), "cuda": Pace(4, 0.5, 64)}
"""Dropping rows copies the caches, and a GPU must then record its graph again."""


class Decoding:
    def __init__(
        self,
        t5: T5,
        output: Output,
        memory: Memory,
        limits: Tensor,
        end: int,
        temperature: float,
        rng: torch.Generator | None,
    ) -> None:
        """Samples with `rng`, or is greedy without one. `limits`, on the host, bound the rows' lengths."""
        self._t5, self._output, self._memory, self._limits = t5, output, memory, limits
        self._end, self._temperature, self._device = end, temperature, (device := memory.bias.device)
        shape, config = (int(limits.max()), len(limits)), t5.model.config
        self.tokens = torch.zeros(shape, dtype=torch.long, device=device)
        self.logps = torch.zeros(shape, device=device)
        # Never 0, which would pick a masked token.
        self._uniforms = send(1 - torch.rand(*shape, 2, generator=rng), device) if rng else None
        self._rows = torch.arange(len(limits), device=device)
        self._last = torch.full_like(self._rows, config.decoder_start_token_id)
        self._option = torch.zeros_like(self._rows)
        self._ended = torch.zeros_like(self._rows, dtype=torch.bool)
        self._cache = t5.cache(len(limits), SPAN)

    def run(self, recorder: GraphRecorder) -> None:
        """Fill `tokens` and `logps` [T, B]. What follows a row's end token or limit means nothing."""
        pace, step = PACES[self._device.type], None
        self._step()  # The first is not recorded, since it also prepares the matrices.
        for count in range(1, len(self.tokens)):
            if count % pace.stride == 0:
                going = (~self._ended.cpu() & (self._limits > count)).nonzero()[:, 0]
                if not len(going):
                    return
                ended = len(self._limits) - len(going)
                if count % SPAN == 0 or ended >= max(pace.rows, pace.share * len(self._limits)):
                    self._keep(going, count - count % SPAN + SPAN)
                    step = None
            step = step or recorder.record(self._step)
            step()

    def _step(self) -> None:
        here = self._cache.position.expand_as(self._rows), self._rows
        states = self._t5.advance(self._last, self._memory, self._cache)
        logp = self._output.logp(states / self._temperature, self._rows, self._option)
        self._option.copy_(pick(logp, None if self._uniforms is None else self._uniforms[here]))
        self._last.copy_(self._output.tokens(self._rows, self._option))
        self.tokens[here], self.logps[here] = self._last, logp.gather(1, self._option[:, None])[:, 0]
        self._ended |= self._last == self._end
        self._cache.position.add_(1)

    def _keep(self, going: Tensor, capacity: int) -> None:
        index, self._limits = send(going, self._device), self._limits[going]
        self._rows, self._ended = self._rows[index], self._ended[index]
        self._last, self._option = self._last[index], self._option[index]
        self._memory, old = self._memory.rows(index), self._cache
        self._cache = self._t5.cache(len(going), capacity)._replace(position=old.position)
        self._cache.layers[..., : old.layers.shape[-2], :] = old.layers.index_select(2, index)
