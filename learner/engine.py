"""The DeepSpeed engine behind all training."""

import atexit
import logging
import math
import os
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import torch
from torch import nn

from entailment.errors import TreewardError
from learner.config import EngineConfig
from modeling.batching import by_token_budget
from modeling.memory import settle
from modeling.objective import Criterion, Loss, Sample

TAG = "engine"


class Engine:
    """Accumulates any number of backward passes, then takes one clipped AdamW step."""

    def __init__(self, model: nn.Module, config: EngineConfig) -> None:
        groups: dict[float, list[nn.Parameter]] = defaultdict(list)
        for name, weight in model.named_parameters():
            if weight.requires_grad:
                groups[config.rate_of(name)].append(weight)
        self._rates, self._token_budget = list(groups), config.token_budget
        self._optimizer = torch.optim.AdamW(
            [{"params": weights, "lr": rate} for rate, weights in groups.items()],
            weight_decay=config.weight_decay,
            fused=True,
        )
        self._engine, *_ = _import_deepspeed(next(model.parameters()).device).initialize(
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
        self._engine.enable_backward_allreduce = self.ranks > 1 or config.zero > 0  # or it only copies
        settle()

    def accumulate(
        self, criterion: Criterion[Sample], batch: Sequence[Sample], weight: float = 1.0
    ) -> dict[str, float]:
        """Add the gradient of the batch's mean loss, times `weight`. The metrics are this rank's means."""
        share = batch[self.rank :: self.ranks]
        if not share:  # a rank with nothing to do still needs gradients to send
            share, weight = batch[:1], 0.0
        sums: Counter[str] = Counter()
        for indices in by_token_budget([criterion.tokens(sample) for sample in share], self._token_budget):
            total, metrics = self._engine(partial(criterion.loss, [share[i] for i in indices]))
            if not math.isfinite(total.item()):
                raise TreewardError(f"The loss is {total.item()}, so training stops. Try a lower rate.")
            if total.requires_grad:  # samples may have nothing to teach
                self._engine.backward(total * (weight * self.ranks / len(batch)))  # DeepSpeed averages ranks
            sums.update(metrics)
        return {name: total / len(share) for name, total in sums.items()}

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
        atexit.register(torch.distributed.destroy_process_group)
    return deepspeed
