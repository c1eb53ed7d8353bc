"""The engine's work in plain torch: DeepSpeed is checked against it, and it runs where that is missing."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

from torch import nn

from learner.config import EngineConfig
from learner.engine import Engine, adamw
from modeling.objective import Loss


class PlainEngine(Engine):
    def __init__(self, model: nn.Module, config: EngineConfig) -> None:
        self._model, self._config, self._optimizer = model, config, adamw(model, config)
        self.rank, self.ranks, self._steps = 0, 1, 0

    @property
    def steps(self) -> int:
        return self._steps

    def step(self, rate_factor: float = 1.0) -> float:
        norm = nn.utils.clip_grad_norm_(self._model.parameters(), self._config.gradient_clip)
        self._optimizer.step()
        self.close()
        self._steps += 1
        return float(norm)

    def gathered(self) -> AbstractContextManager[None]:
        return nullcontext()

    def close(self) -> None:
        self._optimizer.zero_grad()

    def _pass(self, compute: Callable[[], Loss], scale: float) -> Loss:
        loss = compute()
        (loss.total * scale).backward()
        return loss
