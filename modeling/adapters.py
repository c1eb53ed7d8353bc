"""LoRA, and moving only the weights that training changes."""

from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch import Tensor, nn

from entailment.errors import require

LORA_SCALE = 2


def add_lora(model: nn.Module, rank: int, targets: Sequence[str]) -> None:
    """Freeze `model` and give its linear layers named in `targets` adapters, in place."""
    from peft import LoraConfig, inject_adapter_in_model  # It is slow to import.

    config = LoraConfig(r=rank, lora_alpha=LORA_SCALE * rank, target_modules=list(targets))
    inject_adapter_in_model(config, model)


def merged_weight(layer: Any, dtype: torch.dtype) -> Tensor:
    """A linear layer's matrix, with its adapter if it has one."""
    weight = layer.weight.to(dtype)
    if not hasattr(layer, "lora_A"):
        return weight
    down, up = (half["default"].weight.to(dtype) for half in (layer.lora_A, layer.lora_B))
    return torch.addmm(weight, up, down, alpha=LORA_SCALE)


def trained_weights(model: nn.Module) -> dict[str, Tensor]:
    return {name: weight.detach() for name, weight in model.named_parameters() if weight.requires_grad}


@torch.no_grad()
def load_trained_weights(model: nn.Module, weights: Mapping[str, Tensor]) -> None:
    """Copy `weights` into the trainable parameters, which they must match one to one."""
    own = trained_weights(model)
    odd = own.keys() ^ weights.keys() or {name for name in own if own[name].shape != weights[name].shape}
    require(not odd, f"The weights do not fit the model: see {', '.join(sorted(odd)[:3])}.")
    for name, weight in own.items():
        weight.copy_(weights[name])
