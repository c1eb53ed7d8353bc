"""Dropout that draws one random number for each token."""

from functools import cache

import torch
from torch import Tensor, nn

MASKS = 4096


class Dropout(nn.Module):
    """Each token takes one of many fixed masks. A draw for each feature costs a CPU a tenth of its time."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.p, self._width = 0.0, width

    def forward(self, x: Tensor) -> Tensor:
        if not (self.training and self.p):
            return x
        masks = _masks(self._width, self.p, x.dtype, x.device)
        return x * masks.index_select(0, torch.randint(MASKS, (len(x),), device=x.device))


@cache
def _masks(width: int, p: float, dtype: torch.dtype, device: torch.device) -> Tensor:
    kept = torch.rand(MASKS, width, generator=torch.Generator().manual_seed(0)) >= p
    return (kept / (1 - p)).to(device, dtype)
