"""Sequences laid end to end, so that only attention sees their padding."""

from functools import cached_property
from typing import Any

import torch
from torch import Tensor

from modeling.batching import send


class Packing:
    """Moves between the real tokens [T, ...] and their padded batch [B, L, ...]."""

    def __init__(self, real: Tensor, heads: int, device: torch.device) -> None:
        """The mask `real` is on the host, so that counting its tokens does not wait for a GPU."""
        self._real, self._heads, self._device = real, heads, device
        self._whole = bool(real.all())
        self._orders: dict[int, tuple[Tensor, Tensor]] = {}

    def packed(self, x: Tensor) -> Tensor:
        """[B, L, ...] to [T, ...]."""
        return x.flatten(0, 1) if self._whole else _Pick.apply(x.flatten(0, 1), self._places)

    def padded(self, x: Tensor) -> Tensor:
        """[T, D] to [B, L, D]. Nothing may depend on what the padding holds."""
        rows = x if self._whole else _Reorder.apply(x, self._tokens.flatten(), self._places)
        return rows.unflatten(0, self._real.shape)

    def split_heads(self, x: Tensor, parts: int) -> Tensor:
        """[T, parts * H * d] to [parts, B, H, L, d], in one pass. Only a CPU needs it contiguous."""
        size, length = self._real.shape
        if self._whole or x.is_cuda:
            split = self.padded(x).view(size, length, parts, self._heads, -1).permute(2, 0, 3, 1, 4)
            return split if x.is_cuda else split.contiguous()
        rows = _Reorder.apply(x.view(len(x) * parts * self._heads, -1), *self._order(parts))
        return rows.view(parts, size, self._heads, length, -1)

    def join_heads(self, x: Tensor) -> Tensor:
        """[B, H, L, d] to [T, H * d]."""
        if self._whole or x.is_cuda:
            return self.packed(x.transpose(1, 2).flatten(2))
        return x.flatten(0, 2).index_select(0, self._order(1)[1]).view(len(self._places), -1)

    @cached_property
    def _places(self) -> Tensor:
        return send(self._real.flatten().nonzero()[:, 0], self._device)

    @cached_property
    def _tokens(self) -> Tensor:
        """[B, L]: each place's token. Padding repeats one."""
        return send((self._real.flatten().cumsum(0) - 1).clamp(min=0).view_as(self._real), self._device)

    def _order(self, parts: int) -> tuple[Tensor, Tensor]:
        """For each row of [parts, B, H, L] its row of [T, parts, H], and the reverse."""
        if parts not in self._orders:
            (size, length), heads, device = self._real.shape, self._heads, self._device
            own = torch.arange(parts * heads, device=device).view(parts, 1, heads, 1)
            forward = self._tokens[:, None] * parts * heads + own
            slots = torch.arange(forward.numel(), device=device).view(parts, size, heads, length)
            self._orders[parts] = forward.flatten(), self.packed(slots.permute(1, 3, 0, 2)).flatten()
        return self._orders[parts]


class _Reorder(torch.autograd.Function):
    """Gathers rows. Padding gets no gradient, so the backward pass is a gather too, and not a slow sum."""

    @staticmethod
    def forward(context: Any, x: Tensor, order: Tensor, reverse: Tensor) -> Tensor:
        context.reverse = reverse
        return x.index_select(0, order)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        return gradient.contiguous().index_select(0, context.reverse), None, None


class _Pick(torch.autograd.Function):
    """Gathers distinct rows, so the backward pass is a copy, and not a slow sum."""

    @staticmethod
    def forward(context: Any, x: Tensor, places: Tensor) -> Tensor:
        context.places, context.shape = places, x.shape
        return x.index_select(0, places)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return gradient.new_zeros(context.shape).index_copy_(0, context.places, gradient), None
