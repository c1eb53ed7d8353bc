"""A short name for what a model would answer."""

import hashlib
from collections.abc import Iterable

import torch
from torch import Tensor

SAMPLE = 4096


def fingerprint(weights: Iterable[Tensor], *settings: object) -> str:
    """From a sample of each weight, rounded to bf16 so that the hardware's precision does not show."""
    digest = hashlib.sha256(repr(settings).encode())
    for weight in weights:
        sample = weight.detach().flatten()[:: max(1, weight.numel() // SAMPLE)]
        digest.update(sample.to("cpu", torch.bfloat16).float().numpy().tobytes())
    return digest.hexdigest()[:16]
