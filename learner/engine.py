"""The DeepSpeed engine behind all training."""

import atexit
import logging
import math
import os
import warnings
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from entailment.errors import TreewardError
from learner.config import EngineConfig
from modeling.folder import writing_to
from modeling.memory import keep_heap
from modeling.objective import Criterion, Loss, Sample, groups_of, passes_of

TAG = "engine"
ZERO = {
    "overlap_comm": False,
    # How many numbers ZeRO exchanges at once. DeepSpeed's default would reserve 2 GB for each bucket.
    "reduce_bucket_size": 50_000_000,
    "allgather_bucket_size": 50_000_000,
    # Otherwise ZeRO 3 replaces torch's `linear` with a slower one, for the rest of the process.
    "memory_efficient_linear": False,
}


class Engine:
    """Accumulates any number of backward passes, then takes one clipped AdamW step."""

    def __init__(self, model: nn.Module, config: EngineConfig) -> None:
        keep_heap()
        self._config, self._model, self._device = config, model, next(model.parameters()).device
        self._optimizer = adamw(model, config)
        self._rates = [group["lr"] for group in self._optimizer.param_groups]
        self._deepspeed, whole = _import_deepspeed(self._device), _Forward(model, anchored=config.zero > 1)
        # The layers that a pass uses depend on its data and so differ between ranks. ZeRO 3 must therefore
        # gather the model as a whole, and not layer by layer.
        self._deepspeed.utils.set_z3_leaf_module(whole, True)
        self._engine, *_ = self._deepspeed.initialize(
            model=whole,
            optimizer=self._optimizer,
            config={
                "train_micro_batch_size_per_gpu": 1,
                "managed_gradient_accumulation": False,
                # DeepSpeed computes the norm only if it clips, so "no clipping" is a bound out of reach.
                "gradient_clipping": config.gradient_clip or 1e30,
                "zero_optimization": {"stage": config.zero, **ZERO},
            },
        )
        self.rank: int = torch.distributed.get_rank()
        self.ranks: int = torch.distributed.get_world_size()
        # One rank without ZeRO has nobody to exchange gradients with, and would only copy them to itself.
        self._engine.enable_backward_allreduce = self.ranks > 1 or config.zero > 0

    @property
    def steps(self) -> int:
        return self._engine.global_steps

    def accumulate(
        self, criterion: Criterion[Sample], batch: Sequence[Sample], weight: float = 1.0
    ) -> dict[str, float]:
        """Add the gradient of the batch's mean loss, times `weight`. The metrics are this rank's means."""
        order = [sample for group in groups_of(criterion, batch) for sample in group]
        ends = [math.ceil(len(order) * rank / self.ranks) for rank in range(self.ranks + 1)]
        shares = [order[start:end] for start, end in pairwise(ends)]
        passes = [passes_of(criterion, share or order[:1], self._config.token_budget) for share in shares]
        own = passes[self.rank]
        # DeepSpeed averages the ranks' gradients, which the factor `ranks` undoes. A rank that has no samples
        # of its own still has to send gradients, so it borrows a sample and gives it no weight.
        scale = weight * self.ranks / len(batch) if shares[self.rank] else 0.0
        losses = [self._pass(partial(criterion.loss, samples), scale) for samples in own]
        # Under ZeRO 2 and 3 every backward pass exchanges gradients, so all ranks must make equally many.
        if self._config.zero > 1:
            for _ in range(max(map(len, passes)) - len(own)):
                self._pass(lambda: Loss(torch.zeros((), device=self._device), {}), 0.0)
        return mean_metrics(losses, sum(map(len, own)))

    def step(self, rate_factor: float = 1.0) -> float:
        """Apply the accumulated gradient, and return its norm before clipping."""
        for group, rate in zip(self._optimizer.param_groups, self._rates, strict=True):
            group["lr"] = rate * rate_factor
        # A batch may leave weights unused: one of final steps alone writes no conclusion. Those get a zero
        # gradient, since ranks that exchange different sets of gradients abort, and since AdamW would
        # otherwise skip their momentum. Under ZeRO 2 and 3, `_Forward` has already given every weight one.
        if self._config.zero < 2:
            for weight in self._model.parameters():
                if weight.requires_grad and weight.grad is None:
                    weight.grad = torch.zeros_like(weight)
        self._engine.step()
        norm = float(self._engine.get_global_grad_norm())
        if not 0 <= norm < math.inf:  # ZeRO reports a NaN as -1.
            raise TreewardError("The gradient is not finite, so training stops. Try a lower rate.")
        return norm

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
        """Remove ZeRO's hooks, which would keep the model and the optimizer in memory."""
        self._engine.destroy()

    def _pass(self, compute: Callable[[], Loss], scale: float) -> Loss:
        metrics: dict[str, Tensor | float] = {}
        total = self._engine(
            torch.zeros((), device=self._device, requires_grad=True), compute, metrics.update
        )
        self._engine.backward(total * scale)
        return Loss(total, metrics)


def adamw(model: nn.Module, config: EngineConfig) -> torch.optim.AdamW:
    groups: dict[float, list[nn.Parameter]] = defaultdict(list)
    for name, weight in model.named_parameters():
        if weight.requires_grad:
            groups[config.rate_of(name)].append(weight)
    by_rate = [{"params": weights, "lr": rate} for rate, weights in groups.items()]
    return torch.optim.AdamW(by_rate, weight_decay=config.weight_decay, fused=True)


def mean_metrics(losses: Sequence[Loss], samples: int) -> dict[str, float]:
    means: defaultdict[str, float] = defaultdict(float)
    for total, metrics in losses:
        if not math.isfinite(total.item()):
            raise TreewardError(f"The loss is {total.item()}, so training stops. Try a lower rate.")
        for name, value in metrics.items():
            means[name] += (value.item() if isinstance(value, Tensor) else value) / samples
    return dict(means)


class _Forward(nn.Module):
    """Lets any loss function run as the forward pass that DeepSpeed expects before a backward one."""

    def __init__(self, model: nn.Module, anchored: bool) -> None:
        super().__init__()
        self.model, self._anchored = model, anchored

    def forward(
        self, zero: Tensor, compute: Callable[[], Loss], log: Callable[[Mapping[str, Tensor | float]], None]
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
    """Import DeepSpeed for this device, in such a way that it opens no port and compiles no C++."""
    os.environ["DS_ACCELERATOR"] = device.type
    os.environ["LOCAL_RANK"] = str(device.index or 0)
    import deepspeed

    warnings.filterwarnings("ignore", r"`torch\.distributed\.", FutureWarning)  # ZeRO makes deprecated calls.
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
