"""FusedLinears with T5's matrices, which are merged with their adapters, stacked and cast only once."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from modeling.adapters import merged_weight

Product = Callable[[Tensor], Tensor]


class FusedLinears:
    def __init__(self, dtype: torch.dtype) -> None:
        self.dtype = dtype
        self._kept: dict[tuple[nn.Module, ...], Product] | None = None
        self._frozen = False

    def __call__(self, x: Tensor, *layers: nn.Module) -> Tensor:
        """The outputs of linear layers that read the same input, side by side."""
        kept = {} if self._kept is None else self._kept
        if layers not in kept:
            kept[layers] = self._prepared(layers)
        return kept[layers](x.to(self.dtype))

    @contextmanager
    def kept(self) -> Iterator[None]:
        """For as long as no weight changes and no backward pass runs."""
        before = self._kept
        self._kept = {} if before is None else before
        try:
            yield
        finally:
            self._kept = before

    def freeze(self) -> None:
        """Keep the matrices, without gradients, until this is called again."""
        self._kept, self._frozen = {}, True

    def _prepared(self, layers: tuple[nn.Module, ...]) -> Product:
        weights = [merged_weight(layer, self.dtype) for layer in layers]
        weight = torch.cat(weights) if len(weights) > 1 else weights[0]
        if not self._frozen:
            return partial(F.linear, weight=weight)
        if weight.is_cpu and self.dtype == torch.bfloat16 and torch.ops.mkldnn._is_mkldnn_bf16_supported():
            # As torch's compiler does. Otherwise oneDNN rearranges the matrix again for every token decoded.
            blocked = torch.ops.mkldnn._reorder_linear_weight(weight.detach(), 32)
            return lambda x: torch.ops.mkldnn._linear_pointwise(x.detach(), blocked, None, "none", [], "")
        return partial(F.linear, weight=weight.detach())
