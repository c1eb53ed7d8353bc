"""The distribution over actions, and the search for its top k (NLDR, Eq. 1).

An action opens with its first two premises, chosen together among all pairs (or with one that stands alone).
It then adds later sentences one by one, and ends as an intermediate or as the final step. So every set has
one spelling, and the probabilities of the legal actions sum to 1.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple, Protocol

import torch
from torch import Tensor

from entailment.state import Action
from modeling.batching import pad, regrouped, send
from policy.rules import Rules
from policy.t5.network import MASKED

Premises = tuple[int, ...]


class Logits(NamedTuple):
    add: Tensor  # [B, Q, N]
    end: Tensor  # [B, Q, 3]: stand alone, end a step, end the tree


class Scorer(Protocol):
    def __call__(self, members: Tensor) -> Logits:
        """What may follow each set of sentences [B, Q, N]. The sets are on the host."""


class Candidate(NamedTuple):
    action: Action
    logp: float


def log_probabilities(
    scorer: Scorer, rules: Rules, actions: Sequence[Sequence[Action]]
) -> tuple[Tensor, Tensor]:
    """The log-probabilities of each state's actions [B, K], and of all its openings [B, N * N].

    A state with fewer than K actions is padded with `MASKED`.
    """
    count = rules.unused.shape[1]
    singles, paths, prefixes = _singles(rules), [], []
    for own in actions:
        rows: dict[Premises, int] = {}
        for premises, final in own:
            path = [premises[0] * count + premises[:2][-1]]
            for size in range(min(2, len(premises)), len(premises) + 1):
                move = premises[size] if size < len(premises) else count + final
                path.append(count * count + rows.setdefault(premises[:size], len(rows)) * (count + 2) + move)
            paths.append(path)
        prefixes.append(list(rows))
    members = _members(prefixes, rules)
    logits = scorer(torch.cat([singles, members], 1))
    openings = _openings(Logits(*(part[:, :count] for part in logits)), singles, rules)
    moves = _moves(Logits(*(part[:, count:] for part in logits)), members, rules)

    table = torch.cat([openings, moves.flatten(1)], 1)
    columns, taken = pad(paths, table.device)
    owners = send([[row] for row, own in enumerate(actions) for _ in own], table.device)
    logp, counts = torch.where(taken, table[owners, columns], 0).sum(1), list(map(len, actions))
    return regrouped(logp, list(accumulate(counts[:-1], initial=0)), counts, MASKED), openings


def top_actions(scorer: Scorer, rules: Rules, k: int) -> tuple[list[list[Candidate]], Tensor]:
    """Up to k actions for each state by a beam search, best first; and its openings [B, N * N]."""
    count, singles = rules.unused.shape[1], _singles(rules)
    openings = _openings(scorer(singles), singles, rules)
    beams = [
        [(tuple(sorted({*divmod(column, count)})), logp) for column, logp in best]
        for best in _best(openings, k)
    ]
    found: list[list[Candidate]] = [[] for _ in beams]
    while any(beams):
        members = _members([[premises for premises, _ in beam] for beam in beams], rules)
        so_far = [[logp for _, logp in beam] + [MASKED] * (members.shape[1] - len(beam)) for beam in beams]
        totals = _moves(scorer(members), members, rules) + send(so_far, openings.device)[..., None]
        for row, best in enumerate(_best(totals.flatten(1), 2 * k)):
            grown = []
            for column, logp in best:
                premises, move = beams[row][column // (count + 2)][0], column % (count + 2)
                if move < count:
                    grown.append(((*premises, move), logp))
                else:
                    found[row].append(Candidate(Action(premises, move > count), logp))
            found[row] = sorted(found[row], key=lambda candidate: -candidate.logp)[:k]
            floor = found[row][-1].logp if len(found[row]) == k else MASKED
            beams[row] = [prefix for prefix in grown[:k] if prefix[1] > floor]
    return found, openings


def _openings(logits: Logits, singles: Tensor, rules: Rules) -> Tensor:
    """Entry (i, j) opens with the pair i < j, and (i, i) with that sentence alone."""
    singles = send(singles, rules.unused.device)
    follow, end = rules.moves(singles)
    alone = singles.bool()
    scores = torch.where(alone, logits.end[..., :1], (logits.add + logits.add.mT) / 2)
    legal = follow | alone & end.any(-1, keepdim=True)
    return scores.masked_fill(~legal, MASKED).flatten(1).log_softmax(-1)


def _moves(logits: Logits, members: Tensor, rules: Rules) -> Tensor:
    """Log-probabilities [B, Q, N + 2] of what follows each set: a sentence, a step's end or the tree's."""
    members = send(members, rules.unused.device)
    follow, end = rules.moves(members)
    legal = torch.cat([follow & (members.sum(-1, keepdim=True) > 1), end], -1)
    return torch.cat([logits.add, logits.end[..., 1:]], -1).masked_fill(~legal, MASKED).log_softmax(-1)


def _singles(rules: Rules) -> Tensor:
    size, count = rules.unused.shape
    return torch.eye(count).repeat(size, 1, 1)


def _members(sets: Sequence[Sequence[Premises]], rules: Rules) -> Tensor:
    members = torch.zeros(len(sets), max(map(len, sets)), rules.unused.shape[1])
    places = [(row, i, n) for row, own in enumerate(sets) for i, premises in enumerate(own) for n in premises]
    members[torch.tensor(places).unbind(1)] = 1
    return members


def _best(scores: Tensor, k: int) -> list[list[tuple[int, float]]]:
    """Each row's k best legal columns, with their scores."""
    top = scores.topk(min(k, scores.shape[1]))
    return [
        [(column, score) for column, score in zip(columns, values, strict=True) if score > MASKED / 2]
        for columns, values in zip(top.indices.tolist(), top.values.tolist(), strict=True)
    ]
