"""RMS normalisation. torch has a fused one only for GPUs."""

from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor


def rms_norm(x: Tensor, weight: Tensor, epsilon: float) -> Tensor:
    """Normalise each of the rows [T, D]."""
    return _OnCpu.apply(x, weight, epsilon) if x.is_cpu else F.rms_norm(x, x.shape[-1:], weight, epsilon)


class _OnCpu(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, x: Tensor, weight: Tensor, epsilon: float) -> Tensor:
        scale = (
            torch.linalg.vector_norm(x, dim=1, keepdim=True).square_().div_(x.shape[1]).add_(epsilon).rsqrt_()
        )
        context.save_for_backward(x, weight, scale)
        return (x * scale).mul_(weight)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor, None]:
        """LayerNorm's fused kernel at a mean of zero, less the term that comes of subtracting the mean."""
        x, weight, scale = context.saved_tensors
        of_x, of_weight, _ = torch.ops.aten.native_layer_norm_backward(
            gradient, x, x.shape[1:], torch.zeros_like(scale), scale, weight, None, (True, True, False)
        )
        return of_x.add_(scale * (gradient @ weight)[:, None] / x.shape[1]), of_weight, None
