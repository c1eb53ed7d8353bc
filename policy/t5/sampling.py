"""Choosing the next token."""

import math

import torch
from torch import Tensor

BLOCK = 128


def pick(logp: Tensor, uniforms: Tensor | None) -> Tensor:
    """A token for each row: drawn with its two `uniforms` from (0, 1], or without them the likeliest.

    It picks a block of the vocabulary and then a token in it, since a long row is slow to scan.
    """
    size = math.gcd(logp.shape[1], BLOCK)
    blocks, rows = logp.unflatten(1, (-1, size)), torch.arange(len(logp), device=logp.device)
    if uniforms is None:
        block = blocks.amax(2).argmax(1)
        return block * size + blocks[rows, block].argmax(1)
    mass = blocks.exp()
    block = _draw(mass.sum(2), uniforms[:, :1])
    return block * size + _draw(mass[rows, block], uniforms[:, 1:])


def _draw(mass: Tensor, uniform: Tensor) -> Tensor:
    """By inverse transform, which takes one random number a row where `multinomial` takes one an entry."""
    cumulative = mass.cumsum(1)
    return torch.searchsorted(cumulative, uniform * cumulative[:, -1:])[:, 0]
