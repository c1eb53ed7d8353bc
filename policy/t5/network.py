"""T5's forward pass over the modules of transformers: without padding, and with keys and values kept."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor

from modeling.batching import pad_on_host, send
from policy.t5.layers import Layers, Widening
from policy.t5.packing import Packing

MASKED = -1e9
"""In place of minus infinity, which would turn a fully masked row, and its gradient, into NaN."""

GPU_MULTIPLE = 8
"""Unless lengths divide by this, a GPU's attention copies its bias in every layer."""


@dataclass(frozen=True)
class Memory:
    """An encoded batch, as the decoder reads it."""

    layers: list[Tensor]  # keys and values, each [2, B, H, L, d]
    bias: Tensor  # [B, 1, 1, L]

    def rows(self, index: Tensor) -> "Memory":
        return Memory([layer.index_select(1, index) for layer in self.layers], self.bias[index])


class Cache(NamedTuple):
    """The keys and values of the tokens written so far, with room for C."""

    layers: Tensor  # [layers, 2, B, H, C, d]
    bias: Tensor  # [H, C, C]

    @property
    def capacity(self) -> int:
        return self.bias.shape[-1]


class Past(NamedTuple):
    """The encoder's keys and values of tokens that it has read."""

    layers: list[Tensor]  # each [T, 2 * H * d]
    spans: list[range]
    """Each row's tokens."""


class T5(Layers):
    def encode(self, rows: Sequence[Sequence[int]]) -> tuple[Tensor, Memory]:
        """The encoder's states [B, L, D], and what the decoder needs of them."""
        x, packing, padding = self._encoded_whole(rows, None)
        read, readers = x.to(self.dtype), (b.layer[1].EncDecAttention for b in self.model.decoder.block)
        layers = [packing.split_heads(self.linears(read, one.k, one.v), 2) for one in readers]
        return packing.padded(x), Memory(layers, padding)

    def encode_and_keep(self, rows: Sequence[Sequence[int]]) -> tuple[Tensor, list[Tensor]]:
        """The encoder's states [B, L, D], and the `layers` of a `Past` that has the rows end to end."""
        layers = []

        def keep(depth: int, own: Tensor, projected: Tensor) -> None:
            layers.append(projected[:, projected.shape[1] // 3 :].contiguous())

        x, packing, _ = self._encoded_whole(rows, keep)
        return packing.padded(x), layers

    def encode_after(self, rows: Sequence[Sequence[Sequence[int]]], past: Past) -> Tensor:
        """The states [B, L, D] of each row's blocks of tokens. Each is read as if it alone came next."""
        tokens, real = self._padded([[token for block in row for token in block] for row in rows])
        offsets, _ = self._padded([[n for block in row for n in range(len(block))] for row in rows])
        # Reversed, the padded pasts end together, so that one table of distances serves them all.
        index, seen = (send(one.flip(1), self._device) for one in self._padded([s[::-1] for s in past.spans]))
        attention, length = self.model.encoder.block[0].layer[0].SelfAttention, tokens.shape[1]
        behind = attention.compute_bias(int(offsets.max()) + 1, seen.shape[1], None, seen.shape[1])[0]
        behind = behind.to(self.dtype)[:, send(offsets, self._device)].transpose(0, 1)
        within = attention.compute_bias(length, length).to(self.dtype)
        blocks = send((offsets == 0).cumsum(1), self._device)
        same_block = blocks[..., None] == blocks[:, None]
        bias = torch.cat([behind + self._hiding(seen[:, None]), within + self._hiding(same_block)], 3)

        def joined(depth: int, own: Tensor, projected: Tensor) -> Tensor:
            kept = past.layers[depth].index_select(0, index.flatten()).view(*index.shape, 2, self._heads, -1)
            return torch.cat([kept.permute(2, 0, 3, 1, 4), own], 3)

        packing = self._packing(real)
        return packing.padded(self._encoded(tokens[real], packing, bias.contiguous(), joined))

    def embed(self, tokens: Tensor) -> Tensor:
        return self.model.shared(tokens)

    def decode(self, rows: Sequence[Sequence[int]], memory: Memory) -> Tensor:
        """Decoder states [T, D] for all the rows' tokens, end to end."""
        tokens, real = self._padded(rows)
        bias = self._causal_bias(real.shape[1])
        return self._decoded(send(tokens[real], self._device), self._packing(real), memory, bias, None)

    def cache(self, size: int, capacity: int) -> Cache:
        config, device = self.model.config, self._device
        shape = (config.num_decoder_layers, 2, size, self._heads, capacity, config.d_kv)
        layers = torch.zeros(shape, dtype=self.dtype, device=device)
        return Cache(layers, self._causal_bias(capacity)[0])

    def advance(self, tokens: Tensor, places: Tensor, memory: Memory, cache: Cache) -> Tensor:
        """Decoder states [B * Q, D] for more tokens [B, Q], which the cache stores at their `places`."""
        packing = self._packing(torch.ones(tokens.shape, dtype=torch.bool))

        def stored(depth: int, own: Tensor, projected: Tensor) -> Tensor:
            return cache.layers[depth].scatter_(3, places[:, None, :, None].expand_as(own), own)

        bias = cache.bias[:, places].transpose(0, 1).contiguous()
        return self._decoded(tokens.flatten(), packing, memory, bias, stored)

    def probe(self, queries: Tensor, real: Tensor, memory: Memory) -> Tensor:
        """Decoder states for queries [B, Q, D] that are each a sequence of one, attending to itself.

        The mask `real` [B, Q] is on the host.
        """
        stack, packing = self.model.decoder, self._packing(real)
        x = packing.packed(queries)
        for depth, (attending, reading, feeding) in enumerate(block.layer for block in stack.block):
            values = self.linears(self._norm(attending.layer_norm, x), attending.SelfAttention.v)
            x = x + self.dropout(self.linears(values, attending.SelfAttention.o))
            x = self._feed_forward(
                feeding, self._read(reading, x, packing, memory.layers[depth], memory.bias)
            )
        return packing.padded(self._norm(stack.final_layer_norm, x))

    def logits(self, states: Tensor) -> Tensor:
        return self.linears(self._scaled(states), self.model.lm_head)

    def logits_among(self, tokens: Tensor) -> Callable[[Tensor], Tensor]:
        """Like `logits`, for these tokens alone."""
        weight = self.model.lm_head.weight.index_select(0, tokens).to(self.dtype)
        return lambda states: F.linear(self._scaled(states).to(self.dtype), weight)

    def _scaled(self, states: Tensor) -> Tensor:
        config = self.model.config
        return states * config.d_model**-0.5 if config.scale_decoder_outputs else states

    @property
    def _device(self) -> torch.device:
        return self.model.shared.weight.device

    def _padded(self, rows: Sequence[Sequence[int]]) -> tuple[Tensor, Tensor]:
        return pad_on_host(rows, multiple=GPU_MULTIPLE if self.model.shared.weight.is_cuda else 1)

    def _packing(self, real: Tensor) -> Packing:
        return Packing(real, self._heads, self._device)

    def _causal_bias(self, length: int) -> Tensor:
        bias = self.model.decoder.block[0].layer[0].SelfAttention.compute_bias(length, length)
        return (bias + bias.new_full((length, length), MASKED).triu(1)).to(self.dtype).contiguous()

    def _hiding(self, visible: Tensor) -> Tensor:
        """A mask [B, Q, L] as a bias for all heads."""
        return torch.where(visible, 0.0, MASKED)[:, None].to(self.dtype)

    def _encoded_whole(
        self, rows: Sequence[Sequence[int]], widen: Widening | None
    ) -> tuple[Tensor, Packing, Tensor]:
        tokens, real = self._padded(rows)
        length, packing = real.shape[1], self._packing(real)
        padding = self._hiding(send(real, self._device)[:, None])
        position = self.model.encoder.block[0].layer[0].SelfAttention.compute_bias(length, length)
        bias = position.to(self.dtype, memory_format=torch.contiguous_format) + padding
        return self._encoded(tokens[real], packing, bias, widen), packing, padding

    def _encoded(self, tokens: Tensor, packing: Packing, bias: Tensor, widen: Widening | None) -> Tensor:
        stack, x = self.model.encoder, self.dropout(self.embed(send(tokens, self._device)))
        for depth, (attending, feeding) in enumerate(block.layer for block in stack.block):
            x = self._feed_forward(feeding, self._attend_to_self(attending, x, packing, bias, widen, depth))
        return self._norm(stack.final_layer_norm, x)

    def _decoded(
        self, tokens: Tensor, packing: Packing, memory: Memory, bias: Tensor, widen: Widening | None
    ) -> Tensor:
        stack, x = self.model.decoder, self.dropout(self.embed(tokens))
        for depth, (attending, reading, feeding) in enumerate(block.layer for block in stack.block):
            x = self._attend_to_self(attending, x, packing, bias, widen, depth)
            x = self._feed_forward(
                feeding, self._read(reading, x, packing, memory.layers[depth], memory.bias)
            )
        return self._norm(stack.final_layer_norm, x)
