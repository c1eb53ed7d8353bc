"""Advantages, as pure functions of rewards and values."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from statistics import fmean, pstdev


def generalised_advantages(
    r_t: Sequence[float], v_t: Sequence[float], successors: Sequence[Sequence[int]], gamma: float, lam: float
) -> list[float]:
    """GAE, averaged over each step's successors, which come later. With `lam` 0 it is NLDR's Eq. 9."""
    adv_t = [0.0] * len(r_t)
    for t in reversed(range(len(r_t))):
        onward = fmean(v_t[s] + lam * adv_t[s] for s in successors[t]) if successors[t] else 0.0
        adv_t[t] = r_t[t] + gamma * onward - v_t[t]
    return adv_t


def centred(advantages: Sequence[float], states: Sequence[Hashable]) -> list[float]:
    """Centre the advantages of the visits to each state on their mean, and scale all to unit variance.

    That mean is a better baseline than the critic's value. States that were visited once share one mean.
    """
    visits = defaultdict(list)
    for advantage, state in zip(advantages, states, strict=True):
        visits[state].append(advantage)
    lone = fmean([own[0] for own in visits.values() if len(own) == 1] or [0.0])
    relative = [
        advantage - (fmean(visits[state]) if len(visits[state]) > 1 else lone)
        for advantage, state in zip(advantages, states, strict=True)
    ]
    spread = pstdev(relative)
    return [advantage / (spread + 1e-3) for advantage in relative]
