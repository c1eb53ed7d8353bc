"""Linear layers whose matrices are merged with their adapters, stacked and cast only once."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from modeling.adapters import merged_weight

type Linear = Callable[[Tensor], Tensor]


class FusedLinears:
    def __init__(self, dtype: torch.dtype) -> None:
        self.dtype = dtype
        self._kept: dict[tuple[nn.Module, ...], Linear] | None = None
        self.frozen = False

    def __call__(self, x: Tensor, *layers: nn.Module) -> Tensor:
        """The outputs of linear layers that read the same input, side by side."""
        kept = {} if self._kept is None else self._kept
        if layers not in kept:
            kept[layers] = self._prepared(layers)
        return kept[layers](x.to(self.dtype))

    @contextmanager
    def kept(self) -> Iterator[None]:
        """Reuses the prepared matrices in a block where no weight changes and no backward pass runs."""
        before = self._kept
        self._kept = {} if before is None else before
        try:
            yield
        finally:
            self._kept = before

    def freeze(self) -> None:
        """Keep the matrices, without gradients, until this is called again."""
        self._kept, self.frozen = {}, True

    def _prepared(self, layers: tuple[Any, ...]) -> Linear:
        weights = [merged_weight(layer, self.dtype) for layer in layers]
        weight = torch.cat(weights) if len(weights) > 1 else weights[0]
        bias = None if layers[0].bias is None else torch.cat([one.bias for one in layers]).to(self.dtype)
        if not self.frozen:
            return partial(F.linear, weight=weight, bias=bias)
        weight, bias = weight.detach(), None if bias is None else bias.detach()
        if weight.is_cpu and self.dtype == torch.bfloat16 and torch.ops.mkldnn._is_mkldnn_bf16_supported():
            # Unless the matrix is stored in oneDNN's own layout, oneDNN rearranges it for every call.
            blocked = torch.ops.mkldnn._reorder_linear_weight(weight, 32)
            return lambda x: torch.ops.mkldnn._linear_pointwise(x.detach(), blocked, bias, "none", [], "")
        return partial(F.linear, weight=weight, bias=bias)
