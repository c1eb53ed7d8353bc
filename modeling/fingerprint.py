"""A short name for what a model would answer."""

import hashlib
from collections.abc import Iterable

import torch
from torch import Tensor, nn

from modeling.adapters import trained_weights

SAMPLE = 4096


def fingerprint(weights: Iterable[Tensor], *settings: object) -> str:
    """A hash of a sample of each weight, rounded to bf16 so that the hardware's precision does not show."""
    digest = hashlib.sha256(repr(settings).encode())
    if samples := [one.detach().flatten()[:: max(1, one.numel() // SAMPLE)].bfloat16() for one in weights]:
        digest.update(torch.cat(samples).cpu().float().numpy().tobytes())
    return digest.hexdigest()[:16]


def weights_number(model: nn.Module) -> int:
    """The fingerprint of what training changes, as a number that a log of figures can hold."""
    return int(fingerprint(trained_weights(model).values())[:6], 16)
