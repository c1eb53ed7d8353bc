"""A run keeps each split's results in `splits/NAME/`. Its top level shows those of the latest command."""

import json
import shutil
from contextlib import suppress
from pathlib import Path

from omegaconf import OmegaConf

from entailment.dataset import SPLITS
from treeward.runs.manifest import CONFIG

FOLDER, SEARCHES = "splits", "searches"
OUTCOME, RETRIEVAL = "outcome.json", "retriever.json"
RESULTS = ("predictions.*", "metrics.json", "table.*", "report.html", RETRIEVAL, OUTCOME)
"""The outcome comes last, since it tells `treeward report` that the others are complete."""


def split_folder(run: Path, split: str) -> Path:
    return run / FOLDER / split


def keep_results(run: Path, split: str) -> None:
    """Call this once the top level holds all of the split's results."""
    _copy_results(run, split_folder(run, split))


def keep_format_1_results(run: Path) -> None:
    """Format 1 had only the top level, which the next command may be about to overwrite."""
    if (run / FOLDER).exists() or not (split := _shown_split(run)):
        return
    draft = run / f".{FOLDER}.draft"
    shutil.rmtree(draft, ignore_errors=True)
    _copy_results(run, draft / split)
    if (run / SEARCHES).exists():
        shutil.copytree(run / SEARCHES, draft / split / SEARCHES)
    draft.rename(run / FOLDER)


def result_folders(run: Path) -> list[Path]:
    """One folder for each split that the run has finished."""
    kept = [split_folder(run, split) for split in SPLITS]
    return [folder for folder in kept if (folder / OUTCOME).is_file()] or [run]


def run_of(results: Path) -> Path:
    return results.parents[1] if results.parent.name == FOLDER and results.name in SPLITS else results


def _copy_results(run: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for pattern in RESULTS:
        for file in run.glob(pattern):
            draft = shutil.copyfile(file, folder / f".{file.name}.draft")
            Path(draft).replace(folder / file.name)


def _shown_split(run: Path) -> str | None:
    """The results name their own split. An interrupted search has only the command's settings."""
    with suppress(OSError, ValueError, KeyError):
        return json.loads((run / OUTCOME).read_text(encoding="utf-8"))["heading"]["split"]
    with suppress(OSError, ValueError, KeyError):
        return json.loads((run / RETRIEVAL).read_text(encoding="utf-8"))["split"]
    if (run / SEARCHES).exists():
        return OmegaConf.load(run / CONFIG).data.split
    return None
