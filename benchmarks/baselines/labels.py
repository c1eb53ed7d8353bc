"""Actions as a token for each premise and one for the end, on stock transformers.

A state's candidates lie side by side in one row of the decoder, masked from each other. So the keys and
values of cross-attention are computed once for all of them, and logits only for the labels.
"""

from collections.abc import Sequence
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor
from transformers import DynamicCache, EncoderDecoderCache

from benchmarks.baselines.replay import BEAMS, Tokens
from modeling.batching import pad, sum_parts

LABELS = 128
"""The first so many tokens stand for the two kinds of end, and the sentences."""


def best_actions(model: Any, encoded: Tensor, real: Tensor, length: int) -> Tensor:
    """The scores [B, BEAMS] of a beam search over so many tokens."""
    cache = EncoderDecoderCache(DynamicCache(), DynamicCache())
    size, device = len(encoded), encoded.device
    last, scores = torch.zeros(size, 1, dtype=torch.long, device=device), torch.zeros(size, 1, device=device)
    ancestors = torch.ones(size, 1, 1, dtype=torch.bool, device=device)
    own, rows = torch.eye(BEAMS, dtype=torch.bool, device=device), torch.arange(size, device=device)[:, None]
    for _ in range(length):
        logp = _label_logps(model, last, ancestors, encoded, real, cache)
        scores, best = (scores[..., None] + logp).flatten(1).topk(BEAMS)
        last = best % LABELS
        ancestors = torch.cat([ancestors[rows, best // LABELS], own.expand(size, -1, -1)], 2)
    return scores


def action_logps(model: Any, encoded: Tensor, real: Tensor, candidates: Sequence[Sequence[Tokens]]) -> Tensor:
    """[B, K], with zeros for padding."""
    (labels, _), (shifted, _), (owners, _), (lengths, _) = (
        pad(rows, encoded.device)
        for rows in (
            [[token for action in own for token in action] for own in candidates],
            [[token for action in own for token in (0, *action[:-1])] for own in candidates],
            [[n for n, action in enumerate(own, 1) for _ in action] for own in candidates],
            [list(map(len, own)) for own in candidates],
        )
    )
    logp = _label_logps(model, shifted, (owners[..., None] == owners[:, None]).tril(), encoded, real, None)
    return sum_parts(logp.gather(2, labels[..., None]), lengths)[..., 0]


def _label_logps(
    model: Any, tokens: Tensor, seen: Tensor, encoded: Tensor, real: Tensor, cache: Any
) -> Tensor:
    mask = torch.where(seen, 0.0, torch.finfo(model.dtype).min)[:, None].to(model.dtype)
    # The cache goes by position, since transformers renamed that argument.
    states = model.decoder(tokens, mask, encoded, real, None, cache, use_cache=cache is not None)
    return F.linear(states.last_hidden_state, model.lm_head.weight[:LABELS]).float().log_softmax(-1)
