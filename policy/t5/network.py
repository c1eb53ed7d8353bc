"""T5's forward pass over the modules of transformers: without padding, and many queries to one encoding."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from modeling.batching import pad_on_host, send
from modeling.linears import FusedLinears
from policy.t5.dropout import Dropout
from policy.t5.norm import rms_norm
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
    position: Tensor  # [1], the number of tokens that it holds
    bias: Tensor  # [1, H, C, C]


class T5(nn.Module):
    """Matrix products and attention are in `dtype`. The residual stream and its norms stay in fp32."""

    def __init__(self, model: Any, dtype: torch.dtype) -> None:
        super().__init__()
        self.model, self.dtype, self.linears = model, dtype, FusedLinears(dtype)
        self.dropout = Dropout(model.config.d_model)
        self._heads, self._epsilon = model.config.num_heads, model.config.layer_norm_epsilon
        self._gated, self._gelu = model.config.is_gated_act, model.config.dense_act_fn == "gelu_new"

    def encode(self, rows: Sequence[Sequence[int]]) -> tuple[Tensor, Memory]:
        """The encoder's states [B, L, D], and what the decoder needs of them."""
        tokens, real = self._padded(rows)
        stack, length, packing = self.model.encoder, tokens.shape[1], self._packing(real)
        padding = torch.where(send(real, self._device), 0.0, MASKED)[:, None, None].to(self.dtype)
        position = stack.block[0].layer[0].SelfAttention.compute_bias(length, length)
        bias = position.to(self.dtype, memory_format=torch.contiguous_format) + padding
        x = self.dropout(self.embed(send(tokens[real], self._device)))
        for attending, feeding in (block.layer for block in stack.block):
            x = self._feed_forward(feeding, self._attend_to_self(attending, x, packing, bias))
        x = self._norm(stack.final_layer_norm, x)
        read, readers = x.to(self.dtype), (b.layer[1].EncDecAttention for b in self.model.decoder.block)
        layers = [packing.split_heads(self.linears(read, one.k, one.v), 2) for one in readers]
        return packing.padded(x), Memory(layers, padding)

    def embed(self, tokens: Tensor) -> Tensor:
        return self.model.shared(tokens)

    def decode(self, rows: Sequence[Sequence[int]], memory: Memory) -> Tensor:
        """Decoder states [T, D] for all the rows' tokens, end to end."""
        tokens, real = self._padded(rows)
        bias = self._causal_bias(real.shape[1])
        return self._decoded(send(tokens[real], self._device), self._packing(real), memory, bias)

    def cache(self, size: int, capacity: int) -> Cache:
        config, device = self.model.config, self._device
        shape = (config.num_decoder_layers, 2, size, self._heads, capacity, config.d_kv)
        layers = torch.zeros(shape, dtype=self.dtype, device=device)
        return Cache(layers, torch.zeros(1, dtype=torch.long, device=device), self._causal_bias(capacity))

    def advance(self, tokens: Tensor, memory: Memory, cache: Cache) -> Tensor:
        """Decoder states [B, D] for one more token in each row, which is stored at the cache's position."""
        packing = self._packing(torch.ones(len(tokens), 1, dtype=torch.bool))
        return self._decoded(tokens, packing, memory, cache.bias.index_select(2, cache.position), cache)

    def probe(self, queries: Tensor, real: Tensor, memory: Memory) -> Tensor:
        """Decoder states for queries [B, Q, D] that are each a sequence of one, attending to itself.

        The mask `real` [B, Q] is on the host.
        """
        stack, packing = self.model.decoder, self._packing(real)
        x = packing.packed(queries)
        for depth, (attending, reading, feeding) in enumerate(block.layer for block in stack.block):
            values = self.linears(self._norm(attending.layer_norm, x), attending.SelfAttention.v)
            x = x + self.dropout(self.linears(values, attending.SelfAttention.o))
            x = self._feed_forward(feeding, self._read(reading, x, packing, memory, depth))
        return packing.padded(self._norm(stack.final_layer_norm, x))

    def logits(self, states: Tensor) -> Tensor:
        config = self.model.config
        scaled = states * config.d_model**-0.5 if config.scale_decoder_outputs else states
        return self.linears(scaled, self.model.lm_head)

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

    def _decoded(
        self, tokens: Tensor, packing: Packing, memory: Memory, bias: Tensor, cache: Cache | None = None
    ) -> Tensor:
        stack, x = self.model.decoder, self.dropout(self.embed(tokens))
        for depth, (attending, reading, feeding) in enumerate(block.layer for block in stack.block):
            x = self._attend_to_self(attending, x, packing, bias, cache, depth)
            x = self._feed_forward(feeding, self._read(reading, x, packing, memory, depth))
        return self._norm(stack.final_layer_norm, x)

    def _attend_to_self(
        self,
        layer: Any,
        x: Tensor,
        packing: Packing,
        bias: Tensor,
        cache: Cache | None = None,
        depth: int = 0,
    ) -> Tensor:
        own = layer.SelfAttention
        projected = self.linears(self._norm(layer.layer_norm, x), own.q, own.k, own.v)
        queries, keys, values = (split := packing.split_heads(projected, 3)).unbind()
        if cache:
            keys, values = cache.layers[depth].index_copy_(3, cache.position, split[1:]).unbind()
        mixed = packing.join_heads(_attend(queries, keys, values, bias))
        return x + self.dropout(self.linears(mixed, own.o))

    def _read(self, layer: Any, x: Tensor, packing: Packing, memory: Memory, depth: int) -> Tensor:
        own = layer.EncDecAttention
        queries = packing.split_heads(self.linears(self._norm(layer.layer_norm, x), own.q), 1).squeeze(0)
        keys, values = memory.layers[depth].unbind()
        mixed = packing.join_heads(_attend(queries, keys, values, memory.bias))
        return x + self.dropout(self.linears(mixed, own.o))

    def _feed_forward(self, layer: Any, x: Tensor) -> Tensor:
        dense, normed = layer.DenseReluDense, self._norm(layer.layer_norm, x).to(self.dtype)
        hidden = self.linears(normed, dense.wi_0 if self._gated else dense.wi)
        if self._gelu:
            # A CPU computes the exact GELU five times faster than T5's tanh form. They differ by at most
            # 0.0005, which is less than bf16's rounding.
            exact = hidden.is_cpu and self.dtype == torch.bfloat16
            hidden = F.gelu(hidden, approximate="none" if exact else "tanh")
        else:
            hidden = dense.act(hidden)
        if self._gated:
            hidden = hidden * self.linears(normed, dense.wi_1)
        return x + self.dropout(self.linears(hidden, dense.wo))

    def _norm(self, norm: Any, x: Tensor) -> Tensor:
        return rms_norm(x, norm.weight, self._epsilon)


def _attend(queries: Tensor, keys: Tensor, values: Tensor, bias: Tensor) -> Tensor:
    if not queries.is_cuda:  # On a CPU the fused kernel is slower than this.
        return (queries @ keys.mT).add_(bias).softmax(-1) @ values
    return F.scaled_dot_product_attention(queries, keys, values, bias, scale=1.0)
