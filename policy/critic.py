"""The value head."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from entailment.state import State
from modeling.batching import send

WIDTH = 64
SCALARS = 7


class Critic(nn.Module):
    """Reads the policy's encoding but sends no gradient into it, so fitting values cannot move the policy."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.width = width
        self.hidden = nn.Linear(width + SCALARS, WIDTH)
        self.out = nn.Linear(WIDTH, 1)
        nn.init.zeros_(self.out.weight)
        nn.init.zeros_(self.out.bias)

    def forward(self, states: Sequence[State], summary: Tensor, openings: Tensor) -> Tensor:
        """Values [B] from the hypothesis's vector [B, D], the state's progress and the policy's certainty."""
        progress = send([_progress(state) for state in states], openings.device)
        sureness = torch.stack([openings.amax(1).exp(), -(openings.exp() * openings).sum(1)], 1)
        features = torch.cat([summary / math.sqrt(max(1, summary.shape[1])), progress, sureness], 1).detach()
        return self.out(nn.functional.gelu(self.hidden(features)))[:, 0]


def _progress(state: State) -> list[float]:
    left, steps = len(state.unused), len(state.steps)
    return [state.exhaustive, math.log(left), math.log1p(steps), 1 / (1 + steps), left / (left + steps)]
