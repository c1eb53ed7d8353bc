"""A run's folder. Repeating a command resumes it, and no other command may write to it."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout
from omegaconf import OmegaConf

from cluster.ray_session import in_job
from configs.fields import within
from configs.job import Job
from entailment.checksum import digest
from entailment.errors import InputError, require
from entailment.settings import require_local
from entailment.textfile import write_whole
from treeward.console import note
from treeward.runs.identity import (
    CODE,
    Identity,
    changes,
    counted_settings,
    file_key,
    identify,
    is_checksum,
    settings_of,
)
from treeward.runs.manifest import (
    CONFIG,
    LOCK,
    MANIFEST,
    Manifest,
    add_checksums,
    has_work,
    read_manifest,
    write_manifest,
)
from treeward.runs.splits import keep_format_1_results

MARK_LENGTH = 8
"""A run's mark is the start of its identity's digest, and ends the name of its default folder."""


@dataclass(frozen=True)
class Run:
    folder: Path
    job: Job
    identity: Identity


@contextmanager
def open_run(
    job: Job,
    data: Sequence[Path] = (),
    corpus: Sequence[str] = (),
    scored: Sequence[Path] = (),
    check: Callable[[Path], object] = id,
) -> Iterator[Run]:
    """Locks the folder of the run that this job and these data define.

    `scored` are the files of a split whose results are kept apart, so that one folder can take several.
    `check` may refuse the run before anything is written.
    """
    identity = identify(job, [*scored, *data], corpus)
    check(folder := _folder(job, identity))
    with _locked(folder):
        if has_work(folder):
            _require_same_run(folder, identity, scored)
            keep_format_1_results(folder)
        else:
            write_manifest(folder, identity)
        write_whole(folder / CONFIG, OmegaConf.to_yaml(settings_of(job)))
        yield Run(folder, job, identity)


def was_begun_with(job: Job, key: str) -> bool:
    """Whether a stored run has the job's settings, and could have been started with this one among them.

    That is a member of a sweep, or a run from before settings without effect were refused.
    """
    settings = counted_settings(job)
    for folder, manifest in _stored(job):
        checksums = list(filter(is_checksum, manifest.identity))
        if has_work(folder) and not changes(manifest.identity, settings, checksums):
            return manifest.format_version == 1 or any(within(known, key) for known in manifest.identity)
    return False


def _folder(job: Job, identity: Identity) -> Path:
    """A sweep's run is found by its mark, so that a wider or narrower sweep does not train it again."""
    config, mark = job.config, digest(identity)[:MARK_LENGTH]
    given = _given(job, mark)
    new = given / f"{config.label}-{mark}" if config.label else given
    found = next((path.parent for path in given.glob(f"*-{mark}/{MANIFEST}")), new)
    if not (found / MANIFEST).exists():
        # An earlier release counted less, and so gave the same run another mark.
        same = (
            folder
            for folder, manifest in _stored(job)
            if not changes(manifest.identity, identity, _unrecorded_code(manifest, identity))
        )
        found = next(same, new)
    return found.resolve()


def _given(job: Job, mark: str) -> Path:
    default = f"runs/{job.command.replace(' ', '-')}-{mark}"
    return _storage() / Path(job.config.run_dir or default).expanduser()


def _stored(job: Job) -> Iterator[tuple[Path, Manifest]]:
    """The runs in the places where this job would look for its own."""
    any_mark = "[0-9a-f]" * MARK_LENGTH
    given = _given(job, any_mark)
    folders = [given, *given.glob(f"*-{any_mark}")] if job.config.run_dir else given.parent.glob(given.name)
    for folder in sorted(folders):
        with suppress(InputError):  # A folder that is no run, or a damaged one, is not this job's concern.
            yield folder, read_manifest(folder)


def _storage() -> Path:
    """What a relative `run_dir` starts from. A Ray job's own directory is deleted when it ends."""
    if not in_job():
        return Path()
    storage = os.environ.get("TREEWARD_STORAGE") or "~/treeward"
    require_local(storage, "TREEWARD_STORAGE")
    return Path(storage).expanduser()


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        require(
            (folder / MANIFEST).exists() or all(path.name == LOCK for path in folder.iterdir()),
            f"{folder} holds other files than a run's. Choose a new or empty run_dir.",
        )
        # A follower takes the lock for an instant, to see whether training still goes on.
        lock = FileLock(folder / LOCK).acquire(timeout=0.5)
    except Timeout as error:
        raise InputError(f"Another process is running in {folder}.") from error
    except OSError as error:
        raise InputError(f"Cannot use {folder} as run_dir: {error.strerror}.") from error
    with lock:
        yield


def _require_same_run(folder: Path, identity: Identity, scored: Sequence[Path]) -> None:
    manifest = read_manifest(folder)
    stored, code = manifest.identity, _unrecorded_code(manifest, identity)
    new = [*code, *(key for key in map(file_key, scored) if key not in stored)]
    other_splits = [key for key in stored.keys() - identity.keys() if scored and key.endswith(".jsonl")]
    found = changes(stored, identity, [*new, *other_splits])
    require(not found, f"{folder} holds another run: {'; '.join(found[:5])}. Choose a new run_dir.")
    for key in code:
        note(f"An earlier release began this run without recording {key}, which is taken to be unchanged.")
    if new:
        add_checksums(folder, {key: identity[key] for key in new})


def _unrecorded_code(manifest: Manifest, identity: Identity) -> list[str]:
    unknown = identity.keys() - manifest.identity.keys() if manifest.format_version == 1 else set()
    return [key for key in unknown if key.startswith(CODE)]
