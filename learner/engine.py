"""The DeepSpeed engine behind all training."""

import atexit
import logging
import math
import os
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from entailment.errors import TreewardError
from learner.config import EngineConfig
from modeling.batching import by_token_budget
from modeling.folder import writing_to
from modeling.memory import keep_heap
from modeling.objective import Criterion, Loss, Sample

TAG = "engine"
BUCKETS = {"reduce_bucket_size": 50_000_000, "allgather_bucket_size": 50_000_000}
"""In numbers. The default would reserve 2 GB for each."""


class Engine:
    """Accumulates any number of backward passes, then takes one clipped AdamW step."""

    def __init__(self, model: nn.Module, config: EngineConfig) -> None:
        keep_heap()
        groups: dict[float, list[nn.Parameter]] = defaultdict(list)
        for name, weight in model.named_parameters():
            if weight.requires_grad:
                groups[config.rate_of(name)].append(weight)
        self._rates, self._config, self._model = list(groups), config, model
        self._device = next(model.parameters()).device
        self._optimizer = torch.optim.AdamW(
            [{"params": weights, "lr": rate} for rate, weights in groups.items()],
            weight_decay=config.weight_decay,
            fused=True,
        )
        self._deepspeed, whole = _import_deepspeed(self._device), _Forward(model, anchored=config.zero > 1)
        self._deepspeed.utils.set_z3_leaf_module(whole, True)  # which layers a pass uses depends on its data
        self._engine, *_ = self._deepspeed.initialize(
            model=whole,
            optimizer=self._optimizer,
            config={
                "train_micro_batch_size_per_gpu": 1,
                "managed_gradient_accumulation": False,
                "gradient_clipping": config.gradient_clip or 1e30,  # or the norm is never computed
                "zero_optimization": {"stage": config.zero, "overlap_comm": False, **BUCKETS},
            },
        )
        self.rank: int = torch.distributed.get_rank()
        self.ranks: int = torch.distributed.get_world_size()
        self._engine.enable_backward_allreduce = self.ranks > 1 or config.zero > 0  # or it only copies

    @property
    def steps(self) -> int:
        return self._engine.global_steps

    def accumulate(
        self, criterion: Criterion[Sample], batch: Sequence[Sample], weight: float = 1.0
    ) -> dict[str, float]:
        """Add the gradient of the batch's mean loss, times `weight`. The metrics are this rank's means."""
        shares = [batch[rank :: self.ranks] or batch[:1] for rank in range(self.ranks)]
        passes = [by_token_budget(list(map(criterion.tokens, s)), self._config.token_budget) for s in shares]
        share, own = shares[self.rank], passes[self.rank]
        # DeepSpeed averages the ranks. One that has no samples of its own still needs gradients to send.
        scale = weight * self.ranks / len(batch) if self.rank < len(batch) else 0.0
        sums: Counter[str] = Counter()
        for indices in own:
            sums.update(self._pass(partial(criterion.loss, [share[i] for i in indices]), scale))
        if self._config.zero > 1:  # every pass is then an exchange, in which all ranks must take part
            for _ in range(max(map(len, passes)) - len(own)):
                self._pass(lambda: Loss(torch.zeros((), device=self._device), {}), 0.0)
        return {name: total / len(share) for name, total in sums.items()}

    def step(self, rate_factor: float = 1.0) -> None:
        for group, rate in zip(self._optimizer.param_groups, self._rates, strict=True):
            group["lr"] = rate * rate_factor
        if not self._engine.enable_backward_allreduce:  # as the exchange would, so that momentum goes on
            for weight in self._model.parameters():
                if weight.requires_grad and weight.grad is None:
                    weight.grad = torch.zeros_like(weight)
        self._engine.step()
        if not 0 <= float(self._engine.get_global_grad_norm()) < math.inf:  # ZeRO writes -1 for NaN
            raise TreewardError("The gradient is not finite, so training stops. Try a lower rate.")

    def gathered(self) -> AbstractContextManager[None]:
        """In this block every rank has the whole model. Every rank must enter it."""
        return self._deepspeed.zero.GatheredParameters(
            list(self._model.parameters()), enabled=self._config.zero == 3
        )

    def save(self, folder: Path) -> None:
        """Store trained weights and optimizer. Every rank must call this."""
        with writing_to(folder):
            self._engine.save_checkpoint(folder, tag=TAG, save_latest=False, exclude_frozen_parameters=True)

    def load(self, folder: Path) -> None:
        loaded, _ = self._engine.load_checkpoint(folder, tag=TAG, load_module_strict=False)
        if loaded is None:
            raise TreewardError(f"The checkpoint {folder} is incomplete.")

    def close(self) -> None:
        """ZeRO's hooks would keep the model and the optimizer alive."""
        self._engine.destroy()

    def _pass(self, compute: Callable[[], Loss], scale: float) -> dict[str, float]:
        metrics: dict[str, float] = {}
        total = self._engine(
            torch.zeros((), device=self._device, requires_grad=True), compute, metrics.update
        )
        if not math.isfinite(total.item()):
            raise TreewardError(f"The loss is {total.item()}, so training stops. Try a lower rate.")
        self._engine.backward(total * scale)
        return metrics


class _Forward(nn.Module):
    """Lets any loss function run as the forward pass that DeepSpeed expects before a backward one."""

    def __init__(self, model: nn.Module, anchored: bool) -> None:
        super().__init__()
        self.model, self._anchored = model, anchored

    def forward(
        self, zero: Tensor, compute: Callable[[], Loss], log: Callable[[dict[str, float]], None]
    ) -> Tensor:
        """ZeRO 3 takes the gradient of an input, here `zero`, as the sign that the backward pass is over."""
        # ZeRO 2 and 3 send each gradient as it is finished, and all ranks must send the same ones in the same
        # order. These zero terms come first, so the backward pass reaches them last, and they set that order.
        weights = self.parameters() if self._anchored else ()
        anchor = sum((0 * weight.sum() for weight in weights if weight.requires_grad), zero)
        total, metrics = compute()
        log(metrics)
        return total + anchor


def _import_deepspeed(device: torch.device) -> Any:
    """DeepSpeed reads its accelerator when imported, and would otherwise open a port and compile C++."""
    os.environ["DS_ACCELERATOR"] = device.type
    os.environ["LOCAL_RANK"] = str(device.index or 0)
    import deepspeed

    warnings.filterwarnings("ignore", r"`torch\.distributed\.", FutureWarning)  # of calls that ZeRO makes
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
