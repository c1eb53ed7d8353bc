"""What the encoder models share: loading, a faster DeBERTa, and a limit on length."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import torch
from torch import nn
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from entailment.errors import require
from modeling.pretrained import load_pretrained

RELATIVE_LIMIT = 4096
"""Relative positions set no limit of their own, but memory grows with the square of the length."""


def load_classifier(name: str) -> tuple[Any, Any]:
    """A sequence classifier in fp32, and a tokenizer that reads "[SEP]" in a text as plain text."""
    model = load_pretrained(AutoModelForSequenceClassification, name, dtype=torch.float32)
    for module in model.modules():
        if type(module).__name__ == "DisentangledSelfAttention" and hasattr(module, "pos_ebd_size"):
            module.register_forward_pre_hook(
                partial(_narrow_positions, module.pos_ebd_size), with_kwargs=True
            )
    return model, load_pretrained(AutoTokenizer, name, split_special_tokens=True)


def nli_labels(model: Any, name: str) -> list[str]:
    labels = [label.lower() for _, label in sorted(model.config.id2label.items())]
    require("entailment" in labels, f"{name} is not an NLI model: it has no label 'entailment'.")
    return labels


def _narrow_positions(full: int, attention: Any, args: tuple, kwargs: dict[str, Any]) -> tuple[tuple, dict]:
    """DeBERTa projects all 512 relative positions in every layer; a phrase can reach only a few."""
    attention.pos_ebd_size = span = min(args[0].shape[1], full)
    return args, {**kwargs, "rel_embeddings": kwargs["rel_embeddings"][full - span : full + span]}


def cast_linear_layers(model: nn.Module, dtype: torch.dtype) -> None:
    """Do once what autocast would do to the frozen weights in every pass."""
    for module in model.modules():
        if isinstance(module, nn.Linear) and not module.weight.requires_grad:
            module.to(dtype)


def checked_lengths(rows: Sequence[Sequence[int]], config: Any) -> list[int]:
    absolute = getattr(config, "position_biased_input", True)
    return within_limit(rows, config.max_position_embeddings - 2 if absolute else RELATIVE_LIMIT)


def within_limit(rows: Sequence[Sequence[int]], limit: int) -> list[int]:
    """The length of each row, none of which may be over `limit`."""
    lengths = [len(row) for row in rows]
    longest = max(lengths, default=0)
    require(longest <= limit, f"A text of {longest} tokens is too long: the model reads at most {limit}.")
    return lengths
