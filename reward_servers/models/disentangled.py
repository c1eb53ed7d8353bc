"""DeBERTa-v3's forward pass over the modules of transformers, with less work on relative positions.

transformers projects all 512 positions in every layer, copies them for every row and gathers from the
result. Here only the distances that the batch reaches are projected, and a strided view replaces the gather.
"""

from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor
from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

from modeling.linears import FusedLinears

MASKED = -1e9
CACHED_LENGTH = 128
"""Up to this many tokens, a model that no longer learns projects its positions only once."""


class DisentangledEncoder:
    """Matrix products and attention are in `dtype`. The residual stream and its norms stay in fp32."""

    def __init__(self, model: Any, dtype: torch.dtype) -> None:
        self._model, self.linears = model, FusedLinears(dtype)
        self._heads = model.config.num_attention_heads
        self._cached: list[tuple[Tensor, Tensor]] = []

    @staticmethod
    def fits(config: Any) -> bool:
        """Whether the model is built as every DeBERTa-v3 is."""
        return (
            getattr(config, "share_att_key", False)
            and getattr(config, "position_buckets", 0) > 0
            and sorted(config.pos_att_type or ()) == ["c2p", "p2c"]
            and not getattr(config, "conv_kernel_size", 0)
        )

    def __call__(self, embedded: Tensor, real: Tensor) -> Tensor:
        """The last states [B, L, D], from such word embeddings and the mask [B, L] of real tokens."""
        x = self._model.embeddings(inputs_embeds=embedded).flatten(0, 1)
        padding = torch.where(real, 0.0, MASKED)[:, None].to(self.linears.dtype)
        with self.linears.kept():
            for layer, positions in zip(
                self._model.encoder.layer, self._positions(real.shape[1]), strict=True
            ):
                x = self._added(layer.attention.output, self._attend(layer, x, positions, padding), x)
                hidden = layer.intermediate.intermediate_act_fn(self.linears(x, layer.intermediate.dense))
                x = self._added(layer.output, hidden, x)
        return x.unflatten(0, real.shape)

    def _attend(self, layer: Any, x: Tensor, positions: tuple[Tensor, Tensor], padding: Tensor) -> Tensor:
        own, (size, _, length) = layer.attention.self, padding.shape
        projected = self.linears(x, own.query_proj, own.key_proj, own.value_proj)
        queries, keys, values = (
            projected.view(size, length, 3, self._heads, -1).permute(2, 3, 0, 1, 4).contiguous()
        )
        scores = queries @ keys.mT + _by_distance(queries, positions[0]) + _by_distance(keys, positions[1]).mT
        weights = torch.add(padding, scores, alpha=(3 * queries.shape[-1]) ** -0.5).softmax(-1)
        return (weights @ values).permute(1, 2, 0, 3).reshape(len(x), -1)

    def _added(self, output: Any, hidden: Tensor, x: Tensor) -> Tensor:
        norm = output.LayerNorm
        return F.layer_norm(
            x + self.linears(hidden, output.dense), x.shape[1:], norm.weight, norm.bias, norm.eps
        )

    def _positions(self, length: int) -> list[tuple[Tensor, Tensor]]:
        """For each layer, what the queries and what the keys meet at each of 2L distances: [H, d, 2L]."""
        if not self.linears.frozen or length > CACHED_LENGTH:
            return self._projected(length)
        self._cached = self._cached or self._projected(CACHED_LENGTH)
        reach = slice(CACHED_LENGTH - length, CACHED_LENGTH + length)
        return [(keys[..., reach], queries[..., reach]) for keys, queries in self._cached]

    def _projected(self, length: int) -> list[tuple[Tensor, Tensor]]:
        encoder = self._model.encoder
        table, span = encoder.get_rel_embedding(), encoder.position_buckets
        ahead = torch.arange(1 - length, length + 1, device=table.device)
        buckets = make_log_bucket_position(ahead, span, encoder.max_relative_positions).long()
        for_queries, for_keys = (table[(span + side).clamp(0, 2 * span - 1)] for side in (-buckets, buckets))

        def project(embeddings: Tensor, linear: Any) -> Tensor:
            return self.linears(embeddings, linear).T.contiguous().unflatten(0, (self._heads, -1))

        attentions = (layer.attention.self for layer in encoder.layer)
        return [(project(for_queries, own.key_proj), project(for_keys, own.query_proj)) for own in attentions]


def _by_distance(states: Tensor, positions: Tensor) -> Tensor:
    """[H, B, L, L]: entry (i, j) is state i times the position that lies j - i ahead."""
    heads, size, length, _ = states.shape
    products = (states.flatten(1, 2) @ positions).view(heads, size, -1)
    # Rows that are read one entry short each start one place further left, which lines the distances up.
    skewed = products[..., length - 1 : length - 1 + length * (2 * length - 1)]
    return skewed.unflatten(-1, (length, -1))[..., :length]
