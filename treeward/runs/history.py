"""What a run measures as it goes, in `history.jsonl` and as TensorBoard events."""

from collections.abc import Mapping
from pathlib import Path
from typing import Self

from tensorboardX import SummaryWriter

from treeward.runs.log import HISTORY, Log


class History:
    def __init__(self, run: Path, stage: str, resume_at: int) -> None:
        self._log, self._stage = Log(run / HISTORY, stage, resume_at), stage
        self._events = SummaryWriter(str(run / "tensorboard" / stage), purge_step=resume_at + 1)

    def add(self, step: int, metrics: Mapping[str, float]) -> None:
        self._log.add(step, [metrics])
        for name, value in metrics.items():
            self._events.add_scalar(f"{self._stage}/{name}", value, step)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._events.close()
