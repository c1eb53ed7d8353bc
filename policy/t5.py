"""T5's forward pass over the modules of transformers, arranged so that many queries share one encoding."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel

from modeling.batching import pad

MASKED = -1e9
"""In place of minus infinity, which would turn a fully masked row, and its gradient, into NaN."""

GPU_KERNELS = [SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]
"""Not cuDNN's, which builds a plan for each new shape, and nearly every batch here has one."""

KeysValues = tuple[Tensor, Tensor]


@dataclass(frozen=True)
class Memory:
    """An encoded batch, as the decoder reads it."""

    layers: list[KeysValues]  # each [B, H, L, d]
    bias: Tensor  # [B, 1, 1, L]

    def rows(self, index: Tensor) -> "Memory":
        return Memory(select_rows(self.layers, index), self.bias[index])


def select_rows(layers: list[KeysValues], index: Tensor) -> list[KeysValues]:
    return [(keys[index], values[index]) for keys, values in layers]


class T5(nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model
        self.dropout = nn.Dropout(0.0)
        _use_fused_kernels(model)

    def encode(self, rows: Sequence[Sequence[int]]) -> tuple[Tensor, Memory]:
        """The encoder's states [B, L, D], and what the decoder needs of them."""
        tokens, mask = pad(rows, self.model.device)
        stack, length = self.model.encoder, tokens.shape[1]
        padding = _lowered(torch.where(mask, 0.0, MASKED)[:, None, None])
        bias = _lowered(stack.block[0].layer[0].SelfAttention.compute_bias(length, length)) + padding
        x = self.dropout(self.embed(tokens))
        for block in stack.block:
            attending, feeding = block.layer
            attention, normed = attending.SelfAttention, _lowered(attending.layer_norm(x))
            x = x + self.dropout(_attend(attention, normed, _keys_values(attention, normed), bias))
            x = self._feed_forward(feeding, x)
        x = stack.final_layer_norm(x)
        read = _lowered(x)
        layers = [_keys_values(block.layer[1].EncDecAttention, read) for block in self.model.decoder.block]
        return x, Memory(layers, padding)

    def embed(self, tokens: Tensor) -> Tensor:
        return self.model.shared(tokens)

    def decode(self, x: Tensor, memory: Memory, past: list[KeysValues] | None = None) -> Tensor:
        """Decoder states for a sequence of embeddings [B, T, D]. `past` is read and extended in place."""
        stack, seen = self.model.decoder, past[0][0].shape[2] if past else 0
        length = x.shape[1]
        bias = stack.block[0].layer[0].SelfAttention.compute_bias(length, seen + length, None, seen)
        bias = _lowered(bias + x.new_full((length, seen + length), MASKED).triu(seen + 1))
        present = []
        for depth, block in enumerate(stack.block):
            attention, normed = block.layer[0].SelfAttention, _lowered(block.layer[0].layer_norm(x))
            keys, values = _keys_values(attention, normed)
            if past:
                keys, values = torch.cat([past[depth][0], keys], 2), torch.cat([past[depth][1], values], 2)
            present.append((keys, values))
            x = self._read(
                block, x + self.dropout(_attend(attention, normed, (keys, values), bias)), memory, depth
            )
        if past is not None:
            past[:] = present
        return stack.final_layer_norm(x)

    def probe(self, x: Tensor, memory: Memory) -> Tensor:
        """Decoder states for queries [B, Q, D] that are each a sequence of one, attending to itself."""
        stack = self.model.decoder
        for depth, block in enumerate(stack.block):
            attention = block.layer[0].SelfAttention
            x = x + self.dropout(attention.o(attention.v(block.layer[0].layer_norm(x))))
            x = self._read(block, x, memory, depth)
        return stack.final_layer_norm(x)

    def logits(self, states: Tensor) -> Tensor:
        config = self.model.config
        return self.model.lm_head(states * config.d_model**-0.5 if config.scale_decoder_outputs else states)

    def _read(self, block: Any, x: Tensor, memory: Memory, depth: int) -> Tensor:
        _, reading, feeding = block.layer
        read = _attend(reading.EncDecAttention, reading.layer_norm(x), memory.layers[depth], memory.bias)
        return self._feed_forward(feeding, x + self.dropout(read))

    def _feed_forward(self, layer: Any, x: Tensor) -> Tensor:
        dense, normed = layer.DenseReluDense, _lowered(layer.layer_norm(x))
        if self.model.config.is_gated_act:
            hidden = dense.act(dense.wi_0(normed)) * dense.wi_1(normed)
        else:
            hidden = dense.act(dense.wi(normed))
        return x + self.dropout(dense.wo(hidden))


def _lowered(x: Tensor) -> Tensor:
    """Cast once what autocast would cast at each use."""
    kind = x.device.type
    return x.to(torch.get_autocast_dtype(kind)) if torch.is_autocast_enabled(kind) else x


def _heads(attention: Any, x: Tensor) -> Tensor:
    return x.unflatten(-1, (attention.n_heads, -1)).transpose(1, 2).contiguous()


def _keys_values(attention: Any, x: Tensor) -> KeysValues:
    return _heads(attention, attention.k(x)), _heads(attention, attention.v(x))


def _attend(attention: Any, x: Tensor, keys_values: KeysValues, bias: Tensor) -> Tensor:
    queries, (keys, values) = _heads(attention, attention.q(x)), keys_values
    if x.is_cuda:
        with sdpa_kernel(GPU_KERNELS):
            mixed = F.scaled_dot_product_attention(queries, keys, values, bias.contiguous(), scale=1.0)
    else:  # on a CPU the fused kernel's backward pass is slower than this
        mixed = (queries @ keys.mT).add_(bias).softmax(-1) @ values
    return attention.o(mixed.transpose(1, 2).flatten(2))


def _use_fused_kernels(model: Any) -> None:
    """Swap in torch's own norm and activation. Names and weights stay, so the model saves as it loaded."""
    for module in list(model.modules()):
        for name, child in module.named_children():
            if name.endswith("layer_norm"):
                norm = nn.RMSNorm(model.config.d_model, model.config.layer_norm_epsilon)
                norm.weight = child.weight
                setattr(module, name, norm)
            elif name == "act" and model.config.dense_act_fn == "gelu_new":
                setattr(module, name, nn.GELU("tanh"))
