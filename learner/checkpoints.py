"""Numbered checkpoints. The one before the newest is kept too, in case the newest is damaged."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from entailment.checksum import checksum
from entailment.errors import require
from modeling.folder import replacing

KEPT = 2
CHECKSUM = ".checksum"


@dataclass(frozen=True)
class Checkpoints:
    folder: Path

    def path(self, step: int) -> Path:
        return self.folder / f"step-{step}"

    def steps(self) -> list[int]:
        return sorted(int(path.name.removeprefix("step-")) for path in self.folder.glob("step-*"))

    def latest(self) -> int | None:
        return max(self.steps(), default=None)

    def drop_damaged(self) -> list[int]:
        """Remove those that are newer than the latest whole one, and say which."""
        steps, damaged = self.steps(), []
        while steps and not self._is_whole(steps[-1]):
            damaged.append(steps.pop())
        require(
            steps or not damaged,
            f"Every checkpoint in {self.folder} is damaged. Delete it to start that stage again.",
        )
        for step in damaged:
            self._remove(step)
        return damaged

    @contextmanager
    def writing(self, step: int) -> Iterator[Path]:
        with replacing(self.path(step)) as draft:
            yield draft
            (draft / CHECKSUM).write_text(checksum(draft))
        self.prune(KEPT)

    def prune(self, kept: int) -> None:
        for draft in self.folder.glob(".step-*"):  # left by a kill
            shutil.rmtree(draft)
        for older in self.steps()[:-kept]:
            self._remove(older)

    def _is_whole(self, step: int) -> bool:
        record = self.path(step) / CHECKSUM
        return not record.exists() or record.read_bytes() == checksum(self.path(step)).encode()

    def _remove(self, step: int) -> None:
        doomed = self.folder / ".older"  # by another name, so that nobody reads half of one
        shutil.rmtree(doomed, ignore_errors=True)
        shutil.rmtree(self.path(step).rename(doomed))
