"""Numbered checkpoints, of which only the newest complete one is kept."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from modeling.folder import replacing


@dataclass(frozen=True)
class Checkpoints:
    folder: Path

    def path(self, step: int) -> Path:
        return self.folder / f"step-{step}"

    def steps(self) -> list[int]:
        return sorted(int(path.name.removeprefix("step-")) for path in self.folder.glob("step-*"))

    def latest(self) -> int | None:
        return max(self.steps(), default=None)

    @contextmanager
    def writing(self, step: int) -> Iterator[Path]:
        with replacing(self.path(step)) as draft:
            yield draft
        for older in self.steps()[:-1]:
            doomed = self.folder / ".older"  # by another name, so that nobody reads half of one
            shutil.rmtree(doomed, ignore_errors=True)
            shutil.rmtree(self.path(older).rename(doomed))
