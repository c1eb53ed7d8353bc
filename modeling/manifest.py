"""A model folder's `treeward.json`, which can be checked without importing torch."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from entailment.errors import InputError, require

FORMAT_VERSION = 1
MANIFEST = "treeward.json"


def write_manifest(folder: Path, kind: str, settings: Mapping[str, Any]) -> None:
    manifest = {"format_version": FORMAT_VERSION, "kind": kind, "settings": settings}
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")


def read_manifest(folder: Path, kind: str) -> dict[str, Any]:
    """The model's settings."""
    hint = f" Did you mean {folder / 'model'}?" if (folder / "model" / MANIFEST).is_file() else ""
    require(
        (folder / MANIFEST).is_file(), f"{folder} is not a Treeward model folder: it has no {MANIFEST}.{hint}"
    )
    try:
        manifest = json.loads((folder / MANIFEST).read_text(encoding="utf-8"))
        require(
            manifest["format_version"] <= FORMAT_VERSION,
            f"{folder} has format version {manifest['format_version']}, and this release reads up to "
            f"{FORMAT_VERSION}. Upgrade Treeward.",
        )
        require(manifest["kind"] == kind, f"{folder} holds a {manifest['kind']} model, not a {kind} model.")
        return manifest["settings"]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"The model folder {folder} is damaged: {error}") from error


def model_folder(value: str | None, setting: str, kind: str) -> Path:
    """The folder that a setting names. It is absolute, since workers have another working directory."""
    if value is None:
        command = "train" if kind == "policy" else f"fit {kind}"
        raise InputError(
            f"Set {setting} to a {kind}'s folder, which `treeward {command}` writes as RUN/model."
        )
    read_manifest(folder := Path(value).expanduser().resolve(), kind)
    return folder
