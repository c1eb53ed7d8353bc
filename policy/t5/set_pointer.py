"""Points at sentences from their vectors alone, which is cheap enough to do anew in every state."""

from collections.abc import Sequence

import torch.nn.functional as F
from torch import Tensor, nn

from entailment.state import State
from modeling.batching import pad, send
from policy.t5.pointer import LARGEST_SIZE, SetScores

WIDTH, HEADS, LAYERS = 256, 4, 1
GAIN = 4
"""For the embeddings, which start at zero and would take long to matter beside vectors of unit variance."""
MARKS = 8
"""The hypothesis has one of two, for whether every fact must be used. A fact, a conclusion and the newest
conclusion each have two, for whether they are used."""


class SetPointer(nn.Module):
    """Its logits start at zero, so that an untrained T5 does not drown the overlap scorer."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.narrow = nn.Linear(width, WIDTH)
        self.marks, self.sizes = nn.Embedding(MARKS, WIDTH), nn.Embedding(LARGEST_SIZE + 1, WIDTH)
        self.context = nn.ModuleList(_Context() for _ in range(LAYERS))
        self.think = _feed_forward()
        self.aim, self.ends = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, 3)
        for module in (self.marks, self.sizes, self.aim, self.ends):
            for weight in module.parameters():
                nn.init.zeros_(weight)

    def scorer(self, states: Sequence[State], vectors: Tensor) -> SetScores:
        """From the vectors [B, 1 + N, D], a function that scores sets [B, Q, N] as `Pointer` does."""
        marks, real = pad(list(map(_marks, states)), vectors.device)
        x = self.narrow(vectors) + GAIN * self.marks(marks)
        for layer in self.context:
            x = layer(x, real)
        hypothesis, sentences = _normed(x).split([1, x.shape[1] - 1], 1)

        def scores(members: Tensor) -> tuple[Tensor, Tensor]:
            members = send(members, vectors.device)
            size = members.sum(-1).long().clamp(max=LARGEST_SIZE)
            query = _normed(members @ sentences) + GAIN * self.sizes(size)
            query = _normed(query + self.think(query + hypothesis))
            return self.aim(query) @ sentences.mT / (2 * WIDTH**0.5), self.ends(query)

        return scores


class _Context(nn.Module):
    """A transformer layer over a state's sentences, through which they learn which are used."""

    def __init__(self) -> None:
        super().__init__()
        self.project, self.mix = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.feed_forward = _feed_forward()

    def forward(self, x: Tensor, real: Tensor) -> Tensor:
        heads = self.project(_normed(x)).unflatten(-1, (3, HEADS, -1)).permute(2, 0, 3, 1, 4)
        queries, keys, values = heads.unbind()
        mixed = F.scaled_dot_product_attention(queries, keys, values, real[:, None, None])
        x = x + self.mix(mixed.transpose(1, 2).flatten(2))
        return x + self.feed_forward(_normed(x))


def _feed_forward() -> nn.Module:
    return nn.Sequential(nn.Linear(WIDTH, 2 * WIDTH), nn.GELU(), nn.Linear(2 * WIDTH, WIDTH))


def _normed(x: Tensor) -> Tensor:
    return F.layer_norm(x, x.shape[-1:])


def _marks(state: State) -> list[int]:
    facts, count = len(state.facts), len(state.sentences)
    kinds = (1 if n < facts else 2 + (n == count - 1) for n in range(count))
    return [state.exhaustive, *(2 * kind + (n in state.unused) for n, kind in enumerate(kinds))]
