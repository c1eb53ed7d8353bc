"""The checkpoints of a training run, as they appear."""

import shutil
import time
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from treeward.console import note
from treeward.runs.manifest import LOCK

POLL_SECONDS = 2


def checkpoints_of(run: Path, folder: Path) -> Iterator[tuple[int, Path]]:
    """Yields each update's number and a copy of its model, until training ends.

    Update 0 is the warm start. Training keeps only its newest checkpoint and never waits, so a slow follower
    skips some. A copy is deleted when the next is asked for, so one that is found at the start was left by
    an interruption.
    """
    seen: set[int] = set()
    while True:
        training = _is_running(run)  # Asked before the listing, or the last checkpoint could be missed.
        left, saved = by_update(folder, "update-*/model"), by_update(run, "checkpoints/ppo/step-*/model")
        models = ({0: run / "warm_start"} if (run / "warm_start").exists() else {}) | saved | left
        if (update := min(models.keys() - seen, default=None)) is None:
            if not training:
                return
            time.sleep(POLL_SECONDS)
        elif update in left or _copied(models[update], folder / f"update-{update}" / "model"):
            seen.add(update)
            note(f"Searching with update {update}")
            yield update, folder / f"update-{update}" / "model"
            shutil.rmtree(folder / f"update-{update}" / "model")


def by_update(folder: Path, pattern: str) -> dict[int, Path]:
    """The matching paths, by the number that ends their parent's name."""
    return {int(path.parent.name.rpartition("-")[2]): path for path in folder.glob(pattern)}


def _copied(source: Path, target: Path) -> bool:
    """Returns False if training deleted the checkpoint during the copy."""
    draft = target.with_name(".model.draft")
    shutil.rmtree(draft, ignore_errors=True)
    try:
        shutil.copytree(source, draft)
    except OSError:
        if source.exists():
            raise
    if whole := source.exists():
        draft.rename(target)
    return whole


def _is_running(run: Path) -> bool:
    try:
        with FileLock(run / LOCK, timeout=0):
            return False
    except Timeout:
        return True
