"""One result on a device, against the CPU's in fp32."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

TOLERANCES = {"fp32": 5e-3, "bf16": 0.1}

type Parts = Sequence[Tensor]


@dataclass(frozen=True)
class Check:
    name: str
    precision: str
    error: float
    """The largest relative error among its parts, or the share of trees that differ."""
    tolerance: float

    @property
    def passed(self) -> bool:
        return self.error <= self.tolerance

    def row(self) -> str:
        verdict = "ok" if self.passed else "FAILED"
        return f"| {self.name} | {self.precision} | {self.error:.1e} | {self.tolerance:.0e} | {verdict} |"


HEADER = "| Check | Precision | Error | Tolerance | |\n|---|---|--:|--:|---|"


def error_of(parts: Parts, expected: Parts) -> float:
    pairs = ((ours.cpu().double(), theirs.double()) for ours, theirs in zip(parts, expected, strict=True))
    return torch.stack([(ours - theirs).norm() / theirs.norm() for ours, theirs in pairs]).max().item()
