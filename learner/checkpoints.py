"""Numbered checkpoints. The one before the newest is kept too, in case the newest is damaged."""

import shutil
import zipfile
import zlib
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
        """Remove the checkpoints that are newer than the latest whole one, and return their steps."""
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
        for draft in self.folder.glob(".step-*"):  # A process that was killed while writing leaves one.
            shutil.rmtree(draft)
        for older in self.steps()[:-kept]:
            self._remove(older)

    def _is_whole(self, step: int) -> bool:
        path = self.path(step)
        if (path / CHECKSUM).exists():
            return (path / CHECKSUM).read_bytes() == checksum(path).encode()
        return _is_whole_from_before_checksums(path)

    def _remove(self, step: int) -> None:
        doomed = self.folder / ".older"  # It is renamed first, so that nobody reads a half-deleted one.
        shutil.rmtree(doomed, ignore_errors=True)
        shutil.rmtree(self.path(step).rename(doomed))


def _is_whole_from_before_checksums(path: Path) -> bool:
    """The first releases wrote no checksum, and their checkpoints must still open.

    torch's files are zip archives, whose own checksums stand in. The release that added ours also added
    bucket sizes to the DeepSpeed settings in each file, so a checkpoint with those has lost its checksum.
    """
    try:
        for file in path.glob("*/*.pt"):
            with zipfile.ZipFile(file) as archive:
                pickles = [archive.read(name) for name in archive.namelist() if name.endswith("/data.pkl")]
                if archive.testzip() or any(b"reduce_bucket_size" in pickle for pickle in pickles):
                    return False
    except (OSError, EOFError, zipfile.BadZipFile, zlib.error):
        return False
    return any(path.glob("*/*_model_states.pt"))
