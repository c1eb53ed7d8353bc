"""T5's sublayers over the modules of transformers, for tokens that are laid end to end."""

from collections.abc import Callable
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from modeling.linears import FusedLinears
from policy.t5.dropout import Dropout
from policy.t5.norm import rms_norm
from policy.t5.packing import Packing

type Widening = Callable[[int, Tensor, Tensor], Tensor | None]
"""Is told a layer's depth, its keys and values [2, B, H, L, d] and its projection [T, 3 * H * d]. It may give
the keys and values to attend to in their place."""


class Layers(nn.Module):
    """Matrix products and attention are in `dtype`. The residual stream and its norms stay in fp32."""

    def __init__(self, model: Any, dtype: torch.dtype) -> None:
        super().__init__()
        self.model, self.dtype, self.linears = model, dtype, FusedLinears(dtype)
        self.dropout = Dropout(model.config.d_model)
        self._heads, self._epsilon = model.config.num_heads, model.config.layer_norm_epsilon
        self._gated, self._gelu = model.config.is_gated_act, model.config.dense_act_fn == "gelu_new"

    def _attend_to_self(
        self,
        layer: Any,
        x: Tensor,
        packing: Packing,
        bias: Tensor,
        widen: Widening | None,
        depth: int,
    ) -> Tensor:
        own = layer.SelfAttention
        projected = self.linears(self._norm(layer.layer_norm, x), own.q, own.k, own.v)
        queries, keys, values = (split := packing.split_heads(projected, 3)).unbind()
        if widen and (wider := widen(depth, split[1:], projected)) is not None:
            keys, values = wider.unbind()
        mixed = packing.join_heads(_attend(queries, keys, values, bias))
        return x + self.dropout(self.linears(mixed, own.o))

    def _read(self, layer: Any, x: Tensor, packing: Packing, memory: Tensor, bias: Tensor) -> Tensor:
        own = layer.EncDecAttention
        queries = packing.split_heads(self.linears(self._norm(layer.layer_norm, x), own.q), 1).squeeze(0)
        keys, values = memory.unbind()
        mixed = packing.join_heads(_attend(queries, keys, values, bias))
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
