"""A tuned encoder in a model folder: whole, or as a low-rank difference from its base."""

from collections.abc import Mapping
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import save_file
from torch import Tensor, nn

from entailment.errors import require

WHOLE, DIFFERENCE = "encoder", "encoder.safetensors"


def source_of(folder: Path) -> str:
    """The folder or hub name that transformers is to load, before `apply_difference`."""
    if not (folder / DIFFERENCE).exists():
        return str(folder / WHOLE)
    with safe_open(folder / DIFFERENCE, "pt") as stored:
        return stored.metadata()["base"]


@torch.no_grad()
def apply_difference(encoder: nn.Module, folder: Path) -> None:
    if not (folder / DIFFERENCE).exists():
        return
    own = dict(encoder.named_parameters())
    with safe_open(folder / DIFFERENCE, "pt") as stored:
        for key in (key for key in stored.keys() if not key.endswith(".right")):  # noqa: SIM118
            name, change = key.removesuffix(".left"), stored.get_tensor(key).float()
            if name != key:
                change = change @ stored.get_tensor(f"{name}.right").float()
            require(
                name in own and own[name].shape == change.shape,
                f"{folder} does not fit its base: see {name}.",
            )
            own[name].copy_(own[name].float() + change.to(own[name].device))


def write_difference(
    folder: Path, tuned: Mapping[str, Tensor], base: Mapping[str, Tensor], name: str, rank: int
) -> None:
    """Store how `tuned` differs from `base`, keeping each change's `rank` largest singular values."""
    tensors: dict[str, Tensor] = {}
    for key, weight in tuned.items():
        if not (change := weight.float() - base[key].float()).any():
            continue
        if change.dim() == 2 and rank * sum(change.shape) < change.numel():
            left, values, right = torch.linalg.svd(change, full_matrices=False)
            scale = values[:rank].sqrt()
            tensors |= {f"{key}.left": left[:, :rank] * scale, f"{key}.right": scale[:, None] * right[:rank]}
        else:
            tensors[key] = change
    save_file(
        {key: one.half().contiguous() for key, one in tensors.items()}, folder / DIFFERENCE, {"base": name}
    )
