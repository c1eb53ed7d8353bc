"""The word-overlap scorer, told also about each pair of sentences: where they meet, and their precedents."""

from collections.abc import Sequence

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from entailment.state import State
from modeling.batching import send
from policy.lexical.overlap import SENTENCE_FEATURES, TINY, WIDTH, Growth, OverlapScorer, Words, grown
from policy.lexical.precedents import FACT_COUNTS, PAIR_COUNTS, Precedents

MEETINGS, PAIR_WIDTH = 8, 32
EXTRA_FEATURES = FACT_COUNTS + 2 + 2 * MEETINGS


class PairScorer(OverlapScorer):
    def __init__(self, precedents: Precedents) -> None:
        super().__init__()
        self.precedents = precedents
        self.extra = nn.Linear(EXTRA_FEATURES, WIDTH)
        self.partners = nn.Linear(SENTENCE_FEATURES + EXTRA_FEATURES, 2 * PAIR_WIDTH)
        self.pair = nn.Linear(PAIR_COUNTS + 2 * MEETINGS, PAIR_WIDTH)
        self.pairs = nn.Linear(PAIR_WIDTH, WIDTH, bias=False)

    def growth(self, states: Sequence[State], words: Words) -> Growth:
        remembered, together = self._remembered(states, words.unused)
        meetings = _meetings(words)
        meetings = torch.cat([meetings, meetings.transpose(1, 2)], -1)
        extra = torch.cat([remembered, meetings[:, 0, 1:]], -1)
        sentences = self.sentence[1:](self.sentence[0](words.sentences) + self.extra(extra))
        first, second = self.partners(torch.cat([words.sentences, extra], -1)).chunk(2, -1)
        pairs = self.pair(torch.cat([together, meetings[:, 1:, 1:]], -1))
        pairs = F.gelu(pairs + first[:, :, None] + second[:, None])
        apart = 1 - torch.eye(pairs.shape[1], device=pairs.device)
        pairs = (pairs + pairs.transpose(1, 2)) * apart[..., None]  # [B, N, N, PAIR_WIDTH]

        def scores(members: Tensor) -> Tensor:
            sets = grown(members)
            joining = (members @ pairs.flatten(2)).unflatten(-1, (-1, PAIR_WIDTH))
            within = members[:, :, None] @ joining / 2
            sums = within + F.pad(joining * (1 - members[..., None]), (0, 0, 0, 1))
            means = sums / (sets.sum(-1, keepdim=True) - 1).clamp(min=1)
            hidden = self.hidden(words, sets.flatten(1, 2), sentences).unflatten(1, sets.shape[1:3])
            return self.out(hidden + self.pairs(means))

        return scores

    def _remembered(self, states: Sequence[State], unused: Tensor) -> tuple[Tensor, Tensor]:
        """The features of each sentence [B, N, FACT_COUNTS + 2] and pair [B, N, N, PAIR_COUNTS]."""
        size, count = unused.shape
        singles_ = np.zeros((size, count, FACT_COUNTS), np.float32)
        pairs_ = np.zeros((size, count, count, PAIR_COUNTS), np.float32)
        for row, state in enumerate(states):
            own = slice(len(state.facts))
            singles_[row, own], pairs_[row, own, own] = self.precedents.counts(state.hypothesis, state.facts)
        facts_ = [[[len(state.facts)]] for state in states]
        singles, pairs, facts = (send(array, unused.device) for array in (singles_, pairs_, facts_))
        # A user's own facts have no precedents. So in training a quarter of the states lose all of theirs,
        # and another quarter lose some.
        if self.training:
            forgetting = 4 * torch.rand(size, 1, 1, device=unused.device) - 2
            kept = torch.rand(size, count, 1, device=unused.device) > forgetting
            singles, pairs = singles * kept, pairs * (kept & kept.mT)[..., None]
        known = singles.any(-1, keepdim=True).float()
        share = (known.sum(1, keepdim=True) / facts).expand_as(known)
        return torch.cat([singles.log1p(), known, share], -1), pairs.log1p()


def _meetings(words: Words) -> Tensor:
    """[B, 1 + N, 1 + N, MEETINGS]: how much of a sentence's start or end is at another's start or end.

    The hypothesis comes first, and its stems are counted apart from the others.
    """
    halves = torch.stack([(words.places > 0) * (1 - words.places), words.places], 1)  # [B, 2, 1 + N, W]
    weighted = halves[:, None] * words.weights[..., ::2].mT[:, :, None, None]
    shares = weighted / (weighted.sum((1, -1), keepdim=True) + TINY)
    return torch.einsum("bkinw,bjmw->bnmkij", shares, halves).flatten(3)
