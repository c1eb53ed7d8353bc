"""The terms of the PPO loss, as pure functions. None is reduced, and `real` marks the slots that count."""

import math

import torch
from torch import Tensor

TAIL = 2.0


def renormalised(logp: Tensor, real: Tensor, temperature: float) -> Tensor:
    """NLDR's Eq. 2 in logs, over [B, K] candidates. Padding comes out as 0, which is safe in later terms."""
    return torch.where(real, torch.where(real, logp / temperature, -torch.inf).log_softmax(-1), 0)


def clipped_surrogate(log_ratio: Tensor, advantage: Tensor, clip: float) -> Tensor:
    """Minus the first term of Eq. 6. The paper calls it a loss, but it is to be maximised."""
    ratio = log_ratio.exp()
    return -torch.minimum(ratio * advantage, ratio.clamp(1 - clip, 1 + clip) * advantage)


def entropy(logp: Tensor) -> Tensor:
    """Eq. 8, summed over the renormalised candidates."""
    return -(logp.exp() * logp).sum(-1)


def divergence(logp: Tensor, reference: Tensor) -> Tensor:
    """KL(policy || reference), exact over the renormalised candidates."""
    return (logp.exp() * (logp - reference)).sum(-1)


def sampled_divergence(logp: Tensor, reference: Tensor) -> Tensor:
    """An estimate of KL(policy || reference) from the policy's samples, never negative.

    It is exp(gap) - 1 - gap, continued as a straight line beyond `TAIL`. Without that, one token that has
    become unlikely since it was sampled would outweigh the rest of its batch.
    """
    gap = reference - logp
    near = gap.clamp(max=TAIL)
    return near.expm1() - near + math.expm1(TAIL) * (gap - near)
