"""Where a model runs, and in which number format."""

from dataclasses import dataclass
from typing import Self

import torch

from entailment.errors import InputError
from modeling.gpu_needs import require_usable_gpu, why_no_gpu
from modeling.precision import check_device, check_precision


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    dtype: torch.dtype
    """The format of matrix products. Trained weights, norms and softmaxes stay in fp32."""

    @classmethod
    def choose(cls, device: str = "auto", precision: str = "auto") -> Self:
        """`auto` takes a GPU if there is one, and bf16 where the processor has instructions for it."""
        check_device(device)
        check_precision(precision)
        cuda = device != "cpu" and torch.cuda.is_available()
        if device == "cuda" and not cuda:
            raise InputError(f"device=cuda was asked for, but {why_no_gpu()}.")
        if cuda:
            require_usable_gpu()
            # cuDNN's attention builds a plan for each new shape, and nearly every batch has one.
            torch.backends.cuda.enable_cudnn_sdp(False)
        bf16 = _has_bf16(cuda) if precision == "auto" else precision == "bf16"
        return cls(torch.device("cuda" if cuda else "cpu"), torch.bfloat16 if bf16 else torch.float32)

    def autocast(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.dtype == torch.bfloat16)


def _has_bf16(cuda: bool) -> bool:
    if cuda:
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported()
