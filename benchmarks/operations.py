"""Rates of matrix products, in GFLOP/s."""

from collections.abc import Sequence
from random import Random

import torch
from torch.utils.flop_counter import FlopCounterMode

from actors.episode import Episode
from benchmarks.comparison import seconds
from learner.ppo import Ppo
from modeling.hardware import Hardware


def matmul_rate(hardware: Hardware) -> float:
    size = 8192 if hardware.device.type == "cuda" else 2048
    matrix = torch.randn(size, size, device=hardware.device).to(hardware.dtype)
    return 2 * size**3 / min(seconds(torch.mm, matrix, matrix) for _ in range(20)) / 1e9


def learner_rate(ppo: Ppo, episodes: Sequence[Episode]) -> float:
    """Of an update, with its optimizer steps. torch counts its matrix products in a pass of its own."""
    with FlopCounterMode(display=False) as counter:
        ppo.update(episodes, 1, Random(0))
    return counter.get_total_flops() / seconds(ppo.update, episodes, 1, Random(0), rounds=3) / 1e9
