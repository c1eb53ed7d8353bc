"""LoRA, and moving only the weights that training changes."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn

from entailment.errors import require


def add_lora(model: nn.Module, rank: int, targets: Sequence[str]) -> None:
    """Freeze `model` and give its linear layers named in `targets` adapters, in place."""
    from peft import LoraConfig, inject_adapter_in_model  # slow to import, and most runs do without

    inject_adapter_in_model(LoraConfig(r=rank, lora_alpha=2 * rank, target_modules=list(targets)), model)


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
