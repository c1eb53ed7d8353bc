"""A run's folder. Repeating a command resumes it, and no other command may write to it."""

import json
import os
import platform
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from fnmatch import fnmatch
from functools import reduce
from importlib.metadata import version
from operator import getitem
from pathlib import Path
from typing import Any, cast

from filelock import FileLock, Timeout
from omegaconf import OmegaConf

from cluster.ray_session import in_job
from configs.loading import key_of
from configs.schema import Config
from entailment.checksum import checksum, digest
from entailment.errors import InputError, require
from entailment.textfile import write_whole
from modeling.manifest import SHIPPED
from treeward.console import note

FORMAT_VERSION = 1
MANIFEST, CONFIG, LOCK = "run.json", "config.yaml", ".lock"
PACKAGES = ("treeward", "torch", "transformers", "deepspeed", "ray", "grpcio")
OPERATIONAL = (
    "client.*",
    "server.*",
    "data.root",
    "data.url",
    "data.split",
    "data.corpus",
    "scoring.traces",
    "*_threads",
    "*.checkpoint_seconds",
    "*.token_budget",
    *(f"cluster.{name}" for name in ("address", "autoscale", "replicas", "*_gpus")),
    *(f"cluster.{name}" for name in ("attempts", "restarts", "stall_seconds")),
    "workers.*",
)
"""Settings that may change when a run resumes: they say where and how fast, not what is trained."""
OPTIONAL = {"data.mix": [], "policy.thinning": 0.0, "policy.scorer_epochs": 0, "policy.trust": 0.4}
"""Settings that are part of a run's identity only when they have another value than this."""
HARDWARE = ("policy.device", "policy.precision")
"""Where the controller and the retriever run too."""
FOLDERS = ("model", "*.folder", "retriever.model", "*.data", "models.*")
"""Settings that may name a folder, whose contents are then part of the run's identity."""
SHIPPED_KINDS = {"model": "policy"} | {
    f"{kind}.folder": kind for kind in ("policy", "controller", "retriever")
}


@contextmanager
def open_run(
    command: str,
    config: Config,
    sections: Sequence[str],
    data: Sequence[Path] = (),
    corpus: Sequence[str] = (),
    check: Callable[[Path], object] = id,
) -> Iterator[Path]:
    """The locked folder of the run that these parts of the config and these data define.

    `check` may refuse the run before anything is written.
    """
    _name_unread(command, config, sections)
    everything, settings = asdict(config), OmegaConf.create()
    for section in ("seed", *sections):
        OmegaConf.update(settings, section, reduce(getitem, section.split("."), everything))
    identity = _defining({"command": command, **_flattened(cast(dict, OmegaConf.to_container(settings)))})
    for key, value in list(identity.items()):
        if key in SHIPPED_KINDS and value == "shipped":
            value = str(SHIPPED / SHIPPED_KINDS[key])
        if _matches(key, FOLDERS) and isinstance(value, str) and Path(value).expanduser().is_dir():
            identity[f"the checksum of {key}"] = checksum(Path(value).expanduser())
    identity |= {"/".join(path.parts[-2:]): checksum(path) for path in data}
    if corpus:
        identity["corpus"] = digest(corpus)
    check(folder := _folder(command, config, digest(identity)[:8]))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        require(
            (folder / MANIFEST).exists() or all(path.name == LOCK for path in folder.iterdir()),
            f"{folder} holds other files than a run's. Choose a new or empty run_dir.",
        )
        lock = FileLock(folder / LOCK).acquire(timeout=0.5)  # a follower holds it for an instant
    except Timeout as error:
        raise InputError(f"Another process is running in {folder}.") from error
    except OSError as error:
        raise InputError(f"Cannot use {folder} as run_dir: {error.strerror}.") from error
    with lock:
        if {path.name for path in folder.iterdir()} - {MANIFEST, CONFIG, LOCK, "logs"}:  # any work to lose
            _check_unchanged(folder, identity)
        else:
            versions = {"python": platform.python_version()} | {name: version(name) for name in PACKAGES}
            manifest = {"format_version": FORMAT_VERSION, "versions": versions, "identity": identity}
            write_whole(folder / MANIFEST, json.dumps(manifest, indent=2))
        write_whole(folder / CONFIG, OmegaConf.to_yaml(settings))
        yield folder


def read_identity(run: Path) -> dict[str, Any]:
    """The settings and checksums that define a run."""
    return json.loads((run / MANIFEST).read_text(encoding="utf-8"))["identity"]


def is_operational(key: str) -> bool:
    return _matches(key, OPERATIONAL)


def _folder(command: str, config: Config, mark: str) -> Path:
    """A sweep's run is found by its mark, so that a wider or narrower sweep does not train it again."""
    given = _storage() / Path(config.run_dir or f"runs/{command.replace(' ', '-')}-{mark}").expanduser()
    new = given / f"{config.label}-{mark}" if config.label else given
    return next((path.parent for path in given.glob(f"*-{mark}/{MANIFEST}")), new).resolve()


def _storage() -> Path:
    """What a relative `run_dir` starts from. A Ray job's own directory is deleted when it ends."""
    return Path(os.environ.get("TREEWARD_STORAGE") or "~/treeward").expanduser() if in_job() else Path()


def _name_unread(command: str, config: Config, sections: Sequence[str]) -> None:
    for key in map(key_of, config.overrides):
        read = any(
            f"{key}.".startswith(f"{one}.") or one.startswith(f"{key}.")
            for one in ("seed", "run_dir", *sections)
        )
        if not read and key.partition(".")[0] in Config.__dataclass_fields__:
            note(f"{key} has no effect on this `treeward {command}`.")


def _check_unchanged(folder: Path, identity: dict[str, Any]) -> None:
    manifest = json.loads((folder / MANIFEST).read_text(encoding="utf-8"))
    require(
        manifest["format_version"] <= FORMAT_VERSION,
        f"{folder} was made by a later release. Upgrade Treeward.",
    )
    changes = [
        f"{key} was {value} and is now {identity.get(key, OPTIONAL.get(key))}"
        for key, value in _defining(manifest["identity"]).items()
        if identity.get(key) != value
    ]
    changes += [
        f"{key} was {OPTIONAL[key]} and is now {identity[key]}" if key in OPTIONAL else f"{key} is new"
        for key in identity.keys() - manifest["identity"].keys()
        if key.startswith(("reward.", "search.", *OPTIONAL))
    ]
    require(not changes, f"{folder} holds another run: {'; '.join(changes[:5])}. Choose a new run_dir.")


def _defining(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {
        key: value
        for key, value in settings.items()
        if not is_operational(key) and (key, value) not in OPTIONAL.items()
    }


def _matches(key: str, patterns: Sequence[str]) -> bool:
    return any(fnmatch(key, pattern) for pattern in patterns)


def _flattened(settings: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for name, value in settings.items():
        flat |= (
            _flattened(value, f"{prefix}{name}.")
            if isinstance(value, Mapping)
            else {f"{prefix}{name}": value}
        )
    return flat
