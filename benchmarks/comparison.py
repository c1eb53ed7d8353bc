"""One measured comparison, and the clock."""

import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from statistics import median
from typing import Any

import torch


@dataclass(frozen=True)
class Comparison:
    work: str
    task: int | None
    baseline: str
    unit: str
    """The unit of both rates, in which more is faster."""
    rate: float
    baseline_rate: float
    part: str = ""

    @property
    def ratio(self) -> float:
        return self.rate / self.baseline_rate

    def described(self) -> dict[str, Any]:
        return asdict(self) | {"ratio": self.ratio}

    def row(self) -> str:
        names = (f"{self.work} {self.part}".strip(), self.task or "", self.baseline, self.unit)
        figures = (
            f"{figure:.3g}" if figure < 100 else f"{figure:.0f}"
            for figure in (self.rate, self.baseline_rate, self.ratio)
        )
        return f"| {' | '.join(map(str, (*names, *figures)))} |"


HEADER = "| Work | Task | Baseline | Unit | Treeward | Baseline | Ratio |\n|---|---|---|---|--:|--:|--:|"


def seconds(work: Callable[..., object], *arguments: Any, rounds: int = 1) -> float:
    """The median time that the work takes, including all that it leaves queued on a GPU."""
    taken = []
    for _ in range(rounds):
        started = time.perf_counter()
        work(*arguments)
        if torch.cuda.is_available():
            torch.cuda.synchronize()
        taken.append(time.perf_counter() - started)
    return median(taken)
