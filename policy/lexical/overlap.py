"""Scores sets of premises by the words that they share with each other, the hypothesis and the rest.

A small T5 needs many more gold steps than EntailmentBank has to discover this for itself.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from entailment.state import State
from modeling.batching import send
from modeling.lexicon import Lexicon, stems

FORMS = [re.compile(form, re.IGNORECASE) for form in (r"\bkinds? of\b", r"^(if|when|as)\b", r"\bmeans?\b")]
SENTENCE_FEATURES = len(FORMS) + 11
SET_FEATURES = 58
WIDTH = 96
TINY = 1e-6

Growth = Callable[[Tensor], Tensor]
"""For sets [B, Q, N], the logits [B, Q, N + 1, 3] of each with one more sentence, and last as it is."""


@dataclass(frozen=True)
class Words:
    """The stems of a batch of states: N sentences and W stems at most."""

    has: Tensor  # [B, N, W], 0 or 1
    places: Tensor  # [B, 1 + N, W]: how late in the hypothesis or a sentence, or 0 if not at all
    weights: Tensor  # [B, W, 4]: (in the hypothesis, not in it) x (rarity, rarity within the state)
    links: Tensor  # [B, N, N], cosine between sentences
    unused: Tensor  # [B, N]
    sentences: Tensor  # [B, N, SENTENCE_FEATURES]
    context: Tensor  # [B, 2]


def read_words(states: Sequence[State], lexicon: Lexicon, unused: Tensor) -> Words:
    read = [[stems(text) for text in (state.hypothesis, *state.sentences)] for state in states]
    tables = [{stem: i for i, stem in enumerate(dict.fromkeys(chain.from_iterable(own)))} for own in read]
    size, count, width = *unused.shape, max(1, *map(len, tables))
    places_, weight_ = np.zeros((size, 1 + count, width), np.float32), np.zeros((size, width), np.float32)
    marks_ = np.zeros((size, count, len(FORMS) + 5), np.float32)
    weights_ = {stem: lexicon.weight(stem) for stem in set().union(*tables)}
    for row, (state, texts, table) in enumerate(zip(states, read, tables, strict=True)):
        weight_[row, : len(table)] = [weights_[stem] for stem in table]
        cells = [number * width + table[stem] for number, one in enumerate(texts) for stem in one]
        places_[row].put(cells, [(i + 0.5) / len(one) for one in texts for i in range(len(one))])
        facts, last = len(state.facts), len(state.sentences) - 1
        marks_[row, : last + 1] = [
            _marks(text, state.hypothesis, n >= facts, n == last >= facts)
            for n, text in enumerate(state.sentences)
        ]
    context_ = np.array([(state.exhaustive, np.log1p(len(state.steps))) for state in states], np.float32)
    places, weight, marks, context = (send(a, unused.device) for a in (places_, weight_, marks_, context_))

    target, has, unused = places[:, 0].ceil(), places[:, 1:].ceil(), unused.float()
    local = weight / (unused[:, None] @ has)[:, 0].clamp(min=1)
    weights = torch.stack([w * side for side in (target, 1 - target) for w in (weight, local)], -1)
    unit = F.normalize(has * weight[:, None], dim=-1)
    links = unit @ unit.mT * (1 - torch.eye(count, device=has.device))
    wanted, own = (has @ weights)[..., 0], (has @ weight[..., None])[..., 0]
    recall = wanted / (weights[..., 0].sum(-1, keepdim=True) + TINY)
    shares = [unused, own.log1p(), wanted / (own + TINY), recall, recall - recall.amax(1, keepdim=True)]
    sentences = torch.cat([marks, torch.stack([*shares, (links * unused[:, None]).amax(-1)], -1)], -1)
    return Words(has, places, weights, links, unused, sentences, context)


@lru_cache(maxsize=1 << 14)
def _marks(sentence: str, hypothesis: str, derived: bool, newest: bool) -> list[bool]:
    """A sentence's binary features: its form, whether it was derived, and how it meets the hypothesis."""
    own, target = stems(sentence), stems(hypothesis)
    return [
        *(bool(form.search(sentence)) for form in FORMS),
        derived,
        newest,
        own[:1] == target[:1],
        bool(own) and own[0] in target,
        bool(own) and own[-1] in target,
    ]


class OverlapScorer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.sentence = nn.Sequential(nn.Linear(SENTENCE_FEATURES, WIDTH), nn.GELU(), nn.Linear(WIDTH, WIDTH))
        self.set = nn.Linear(SET_FEATURES, WIDTH)
        self.out = nn.Sequential(nn.GELU(), nn.Linear(WIDTH, WIDTH), nn.GELU(), nn.Linear(WIDTH, 3))

    def forward(self, words: Words, members: Tensor) -> Tensor:
        """For sets [B, M, N], logits [B, M, 3]: to reach the set, to end a step on it, to end the tree."""
        return self.out(self.hidden(words, members, self.sentence(words.sentences)))

    def growth(self, states: Sequence[State], words: Words) -> Growth:
        """A function that scores each set of premises as it is, and with each further sentence added."""
        return lambda members: self(words, grown(members).flatten(1, 2)).unflatten(1, (members.shape[1], -1))

    def hidden(self, words: Words, members: Tensor, sentences: Tensor) -> Tensor:
        return self.set(_set_features(words, members)) + F.normalize(members, p=1, dim=-1) @ sentences


def grown(members: Tensor) -> Tensor:
    """Each set [B, Q, N] with each sentence added, and last as it is: [B, Q, N + 1, N]."""
    count = members.shape[-1]
    return torch.maximum(members[:, :, None], torch.eye(count + 1, count, device=members.device))


def _set_features(words: Words, members: Tensor) -> Tensor:
    others = words.unused[:, None] * (1 - members)
    inside, outside = members @ words.has, (others @ words.has).clamp(max=1)
    # The weight of the stems that the set holds never, once or more often, in and out of the hypothesis and
    # of the other sentences. A stem that the set shares and that occurs nowhere else is a bridge term, like
    # the middle term of a syllogism, which a right step uses up.
    held = [(inside == 0).float(), (inside == 1).float(), (inside > 1).float()]
    everywhere = torch.stack([stems_ @ words.weights for stems_ in held], -2)  # [B, M, 3, 4]
    elsewhere = torch.stack([stems_ * outside @ words.weights for stems_ in held], -2)
    mass = torch.stack([elsewhere, (everywhere - elsewhere).clamp(min=0)], -2)  # [B, M, 3, 2, 4]
    own, wanted = mass[:, :, 1:, :, ::2].flatten(2), mass[..., :2].flatten(2, 3)

    size, left, linked = members.sum(-1), others.sum(-1), members @ words.links
    scalars = [
        *((size == n).float() for n in (1, 2, 3)),
        size.log1p(),
        *((left == n).float() for n in (0, 1)),
        left.log1p(),
        size - (members * words.unused[:, None]).sum(-1),
        linked.masked_fill(members == 0, 1).amin(-1),
        (linked * members).amax(-1),
        (linked * others).amax(-1),
        (linked * others).sum(-1).log1p(),
    ]
    return torch.cat(
        [
            mass.flatten(2).log1p(),
            F.normalize(own, p=1, dim=-1, eps=1e-3),
            F.normalize(wanted, p=1, dim=-2, eps=1e-3).flatten(2),
            torch.stack(scalars, -1),
            words.context[:, None].expand(-1, members.shape[1], -1),
        ],
        -1,
    )
