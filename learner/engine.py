"""The DeepSpeed engine behind all training."""

import logging
import math
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from torch import nn

from entailment.errors import TreewardError
from learner.config import EngineConfig
from modeling.objective import Loss

TAG = "engine"


class Engine:
    """Accumulates any number of backward passes, then takes one clipped AdamW step."""

    def __init__(self, model: nn.Module, config: EngineConfig) -> None:
        trained = [(name, weight) for name, weight in model.named_parameters() if weight.requires_grad]
        body = [weight for name, weight in trained if not name.startswith("heads.")]
        heads = [weight for name, weight in trained if name.startswith("heads.")]
        groups = [(part, rate) for part, rate in ((body, config.rate), (heads, config.head_rate)) if part]
        self._rates = [rate for _, rate in groups]
        self._optimizer = torch.optim.AdamW(
            [{"params": part, "lr": rate} for part, rate in groups],
            weight_decay=config.weight_decay,
            fused=True,
        )
        self._engine, *_ = _import_deepspeed(trained[0][1].device).initialize(
            model=_Forward(model),
            optimizer=self._optimizer,
            config={
                "train_micro_batch_size_per_gpu": 1,
                "managed_gradient_accumulation": False,
                "gradient_clipping": config.gradient_clip,
                "zero_optimization": {"stage": config.zero},
            },
        )
        self.rank: int = torch.distributed.get_rank()
        self.ranks: int = torch.distributed.get_world_size()

    def backward(self, compute: Callable[[], Loss], weight: float) -> dict[str, float]:
        """Add the gradient of `weight` times a loss to the sum over all ranks, and return its metrics."""
        total, metrics = self._engine(compute)
        if not math.isfinite(total.item()):
            raise TreewardError(f"The loss is {total.item()}, so training stops. Try a lower rate.")
        self._engine.backward(total * weight * self.ranks)  # DeepSpeed averages over ranks
        return metrics

    def step(self, rate_factor: float = 1.0) -> None:
        for group, rate in zip(self._optimizer.param_groups, self._rates, strict=True):
            group["lr"] = rate * rate_factor
        self._engine.step()

    def save(self, folder: Path) -> None:
        """Store trained weights and optimizer. Every rank must call this."""
        self._engine.save_checkpoint(folder, tag=TAG, save_latest=False, exclude_frozen_parameters=True)

    def load(self, folder: Path) -> None:
        loaded, _ = self._engine.load_checkpoint(folder, tag=TAG, load_module_strict=False)
        if loaded is None:
            raise TreewardError(f"The checkpoint {folder} is incomplete.")


class _Forward(nn.Module):
    """Lets any loss function run as the forward pass that DeepSpeed expects before a backward one."""

    def __init__(self, model: nn.Module) -> None:
        super().__init__()
        self.model = model

    def forward(self, compute: Callable[[], Loss]) -> Loss:
        return compute()


def _import_deepspeed(device: torch.device) -> Any:
    """DeepSpeed reads its accelerator when imported, and would otherwise open a port and compile C++."""
    os.environ["DS_ACCELERATOR"] = device.type
    os.environ["LOCAL_RANK"] = str(device.index or 0)
    import deepspeed

    logging.getLogger("DeepSpeed").setLevel(logging.ERROR)
    deepspeed.ops.__compatible_ops__["deepspeed_shm_comm"] = False
    if not torch.distributed.is_initialized():
        os.environ.setdefault("GLOO_SOCKET_IFNAME", "lo")
        os.environ.setdefault("NCCL_SOCKET_IFNAME", "lo")
        backend = "nccl" if device.type == "cuda" else "gloo"
        torch.distributed.init_process_group(
            backend, store=torch.distributed.HashStore(), rank=0, world_size=1
        )
    return deepspeed
