"""`run.json`, which says which run a folder holds."""

import json
import platform
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from entailment.errors import InputError, require
from entailment.textfile import write_whole

FORMAT_VERSION = 2
"""Format 2 added `splits/`, and the checksum of a user's own code."""
MANIFEST, LATER = "run.json", "checksums.json"
CONFIG, LOCK = "config.yaml", ".lock"
PACKAGES = ("treeward", "torch", "transformers", "deepspeed", "ray", "grpcio")


@dataclass(frozen=True)
class Manifest:
    format_version: int
    identity: dict[str, Any]


def write_manifest(run: Path, identity: dict[str, Any]) -> None:
    versions = {"python": platform.python_version()} | {name: version(name) for name in PACKAGES}
    manifest = {"format_version": FORMAT_VERSION, "versions": versions, "identity": identity}
    write_whole(run / MANIFEST, json.dumps(manifest, indent=2))


def add_checksums(run: Path, checksums: dict[str, str]) -> None:
    """They go in a file of their own, as a job that follows this run knows it by the bytes of `run.json`."""
    write_whole(run / LATER, json.dumps(_later(run) | checksums, indent=2))


def read_manifest(run: Path) -> Manifest:
    try:
        stored = json.loads((run / MANIFEST).read_text(encoding="utf-8"))
        later_release = f"{run} was made by a later release. Upgrade Treeward."
        require(stored["format_version"] <= FORMAT_VERSION, later_release)
        return Manifest(stored["format_version"], stored["identity"] | _later(run))
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"The run in {run} is damaged: {error}") from error


def has_work(run: Path) -> bool:
    """A run that failed before it produced anything may be replaced by another."""
    return bool({path.name for path in run.iterdir()} - {MANIFEST, CONFIG, LOCK, "logs"})


def _later(run: Path) -> dict[str, str]:
    return json.loads((run / LATER).read_text(encoding="utf-8")) if (run / LATER).exists() else {}
