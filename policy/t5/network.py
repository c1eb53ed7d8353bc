"""T5's forward pass over the modules of transformers: without padding, and many queries to one encoding."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel

from modeling.batching import pad
from modeling.linears import FusedLinears
from policy.t5.dropout import Dropout
from policy.t5.norm import rms_norm
from policy.t5.packing import Packing

MASKED = -1e9
"""In place of minus infinity, which would turn a fully masked row, and its gradient, into NaN."""

GPU_KERNELS = [SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]
"""Not cuDNN's, which builds a plan for each new shape, and nearly every batch here has one."""

KeysValues = tuple[Tensor, ...]


@dataclass(frozen=True)
class Memory:
    """An encoded batch, as the decoder reads it."""

    layers: list[KeysValues]  # each [B, H, L, d]
    bias: Tensor  # [B, 1, 1, L]

    def rows(self, index: Tensor) -> "Memory":
        return Memory(select_rows(self.layers, index), self.bias[index])


def select_rows(layers: list[KeysValues], index: Tensor) -> list[KeysValues]:
    return [(keys.index_select(0, index), values.index_select(0, index)) for keys, values in layers]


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
        tokens, real = pad(rows, self.model.device)
        stack, length, packing = self.model.encoder, tokens.shape[1], Packing(real, self._heads)
        padding = torch.where(real, 0.0, MASKED)[:, None, None].to(self.dtype)
        position = stack.block[0].layer[0].SelfAttention.compute_bias(length, length)
        bias = position.to(self.dtype, memory_format=torch.contiguous_format) + padding
        x = self.dropout(self.embed(packing.packed(tokens)))
        for attending, feeding in (block.layer for block in stack.block):
            x, _ = self._attend_to_self(attending, x, packing, bias)
            x = self._feed_forward(feeding, x)
        x = self._norm(stack.final_layer_norm, x)
        read, readers = x.to(self.dtype), (b.layer[1].EncDecAttention for b in self.model.decoder.block)
        layers = [packing.split_heads(self.linears(read, one.k, one.v), 2) for one in readers]
        return packing.padded(x), Memory(layers, padding)

    def embed(self, tokens: Tensor) -> Tensor:
        return self.model.shared(tokens)

    def decode(
        self, tokens: Tensor, real: Tensor, memory: Memory, past: list[KeysValues] | None = None
    ) -> Tensor:
        """Decoder states [T, D] for the `real` ones of the tokens [B, L]. `past` is extended in place."""
        stack, seen = self.model.decoder, past[0][0].shape[2] if past else 0
        length, packing = tokens.shape[1], Packing(real, self._heads)
        bias = stack.block[0].layer[0].SelfAttention.compute_bias(length, seen + length, None, seen)
        bias = (bias + bias.new_full((length, seen + length), MASKED).triu(seen + 1)).to(self.dtype)
        x, present = self.dropout(self.embed(packing.packed(tokens))), []
        for depth, (attending, reading, feeding) in enumerate(block.layer for block in stack.block):
            x, own = self._attend_to_self(attending, x, packing, bias, past[depth] if past else ())
            x = self._feed_forward(feeding, self._read(reading, x, packing, memory, depth))
            present.append(own)
        if past is not None:
            past[:] = present
        return self._norm(stack.final_layer_norm, x)

    def probe(self, queries: Tensor, real: Tensor, memory: Memory) -> Tensor:
        """Decoder states for queries [B, Q, D] that are each a sequence of one, attending to itself."""
        stack, packing = self.model.decoder, Packing(real, self._heads)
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

    def _attend_to_self(
        self, layer: Any, x: Tensor, packing: Packing, bias: Tensor, past: KeysValues = ()
    ) -> tuple[Tensor, KeysValues]:
        own = layer.SelfAttention
        projected = self.linears(self._norm(layer.layer_norm, x), own.q, own.k, own.v)
        queries, keys, values = packing.split_heads(projected, 3)
        if past:
            keys, values = torch.cat([past[0], keys], 2), torch.cat([past[1], values], 2)
        mixed = packing.join_heads(_attend(queries, (keys, values), bias))
        return x + self.dropout(self.linears(mixed, own.o)), (keys, values)

    def _read(self, layer: Any, x: Tensor, packing: Packing, memory: Memory, depth: int) -> Tensor:
        own = layer.EncDecAttention
        (queries,) = packing.split_heads(self.linears(self._norm(layer.layer_norm, x), own.q), 1)
        mixed = packing.join_heads(_attend(queries, memory.layers[depth], memory.bias))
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


def _attend(queries: Tensor, keys_values: KeysValues, bias: Tensor) -> Tensor:
    keys, values = keys_values
    if not queries.is_cuda:  # On a CPU the fused kernel is slower than this.
        return (queries @ keys.mT).add_(bias).softmax(-1) @ values
    with sdpa_kernel(GPU_KERNELS):
        return F.scaled_dot_product_attention(queries, keys, values, bias.contiguous(), scale=1.0)
