"""T5 points at sentences instead of spelling their names."""

from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from modeling.batching import pad, sum_parts

LARGEST_SIZE = 4
"""Sets of this many premises or more share one size embedding."""


def sentence_vectors(states: Tensor, lengths: Sequence[Sequence[int]]) -> Tensor:
    """A vector [B, P, D] for each consecutive part of the encoder's states [B, L, D].

    It is the part's mean, less what all parts of that row have in common, normalised.
    """
    sizes, real = pad(lengths, states.device)
    means = F.layer_norm(sum_parts(states, sizes), states.shape[-1:])
    return F.layer_norm(means - F.normalize(real[:, None].float(), p=1, dim=-1) @ means, states.shape[-1:])


class Pointer(nn.Module):
    """Its logits start at zero, so that an untrained T5 does not drown the overlap scorer."""

    def __init__(self, width: int, embedding_scale: float) -> None:
        super().__init__()
        self.scale: Tensor
        self.register_buffer("scale", torch.tensor(embedding_scale))
        self.sizes = nn.Embedding(LARGEST_SIZE + 1, width)
        self.aim = nn.Linear(width, width, bias=False)
        self.ends = nn.Linear(width, 3)
        for weight in self.parameters():
            nn.init.zeros_(weight)

    def queries(self, vectors: Tensor, members: Tensor) -> Tensor:
        """The decoder's input [B, Q, D] for each set of chosen sentences [B, Q, N], whatever their order."""
        size = members.sum(-1).long().clamp(max=LARGEST_SIZE)
        return (F.layer_norm(members @ vectors, vectors.shape[-1:]) + self.sizes(size)) * self.scale

    def forward(self, states: Tensor, vectors: Tensor) -> tuple[Tensor, Tensor]:
        """Logits to add each sentence [B, Q, N], and [B, Q, 3] to stand alone, end a step or end the tree."""
        states = F.layer_norm(states.float(), states.shape[-1:])
        return self.aim(states) @ vectors.mT / (4 * states.shape[-1] ** 0.5), self.ends(states)
