"""Guesses at a sentence's next tokens, which the decoder can check all in one pass.

A conclusion is mostly spliced from its prompt's sentences, so the guess is that it goes on as they do.
"""

from collections.abc import Sequence

import torch
from torch import Tensor

from modeling.batching import pad

CONTEXT = 4
"""So many of the last options decide which place in the prompt is being copied."""


class Drafts:
    def __init__(self, sentences: Sequence[Sequence[Sequence[int]]], device: torch.device) -> None:
        """Each row's sentences, as options. Among places that match equally well, the first wins."""
        start = (0,) * CONTEXT
        self._sources, _ = pad([[x for one in own for x in (*start, *one)] for own in sentences], device)

    def __call__(self, rows: Tensor, recent: Tensor, length: int) -> Tensor:
        """[n, length] options, from the rows' last options [n, CONTEXT], which are 0 before the first."""
        sources = self._sources[rows]
        same = sources.unfold(1, CONTEXT, 1) == recent[:, None]
        place = same.flip(2).cumprod(2).sum(2).argmax(1, keepdim=True) + CONTEXT
        following = place + torch.arange(length, device=rows.device)
        return sources.gather(1, following.clamp(max=sources.shape[1] - 1))
