"""T5 points at sentences instead of spelling their names."""

from collections.abc import Callable, Sequence

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from entailment.state import State
from modeling.batching import pad, send, sum_parts
from policy.t5.network import T5
from policy.t5.text import Vocabulary, state_prompt

LARGEST_SIZE = 4
"""Sets of this many premises or more share one size embedding."""

type SetScores = Callable[[Tensor], tuple[Tensor, Tensor]]
"""For sets [B, Q, N] on the host, logits to add each sentence [B, Q, N], and [B, Q, 3] to stand alone, end a
step or end the tree."""


def part_means(states: Tensor, lengths: Sequence[Sequence[int]]) -> tuple[Tensor, Tensor]:
    """The normalised mean [B, P, D] of each consecutive part of the states [B, L, D], and the real parts."""
    sizes, real = pad(lengths, states.device)
    return F.layer_norm(sum_parts(states, sizes), states.shape[-1:]), real


def centred(means: Tensor, real: Tensor) -> Tensor:
    """Each part's vector, less what all parts of its row have in common, normalised."""
    return F.layer_norm(means - F.normalize(real[:, None].float(), p=1, dim=-1) @ means, means.shape[-1:])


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

    def scorer(self, t5: T5, vocabulary: Vocabulary, states: Sequence[State]) -> tuple[Tensor, SetScores]:
        """Encodes each whole state. Gives the hypotheses' vectors, and the function that scores sets."""
        prompts = [state_prompt(state) for state in states]
        encoded, memory = t5.encode([vocabulary.encode(prompt) for prompt in prompts])
        parts = centred(*part_means(encoded, [[len(vocabulary.tokens(p)) for p in own] for own in prompts]))
        vectors, width = parts[:, 1:], parts.shape[-1]
        absent = torch.arange(vectors.shape[1]) >= torch.tensor([[len(state.sentences)] for state in states])

        def scores(members: Tensor) -> tuple[Tensor, Tensor]:
            real = members.any(-1) & (members * absent[:, None]).sum(-1).eq(0)
            members = send(members, vectors.device)
            size = members.sum(-1).long().clamp(max=LARGEST_SIZE)
            queries = (F.layer_norm(members @ vectors, [width]) + self.sizes(size)) * self.scale
            decoded = F.layer_norm(t5.probe(queries, real, memory).float(), [width])
            return self.aim(decoded) @ vectors.mT / (4 * width**0.5), self.ends(decoded)

        return parts[:, 0], scores
