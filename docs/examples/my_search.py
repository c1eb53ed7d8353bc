"""Samples several trees for each problem, and keeps the one whose least likely step is the likeliest."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch

from actors.config import RolloutConfig
from actors.rollout import Finished, roll_out
from entailment.state import State
from search.base import Found, Models


@dataclass
class BestOf:
    samples: int = 8
    needs_controller = False

    def __call__(self, starts: Sequence[State], models: Models) -> list[Found]:
        repeated = [start for start in starts for _ in range(self.samples)]
        waves = roll_out(models.policy, repeated, RolloutConfig(), torch.Generator().manual_seed(0))
        ranked = sorted((one for wave in waves for one in wave), key=weakest_step)
        best = {one.number // self.samples: one.tree for one in ranked}
        return [Found(best[number]) for number in range(len(starts))]


def weakest_step(episode: Finished) -> float:
    return min(step.behaviour.candidates[step.chosen] for step in episode.transitions)
