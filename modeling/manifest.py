"""A model folder's `treeward.json`, which can be checked without importing torch."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from entailment.checksum import digest
from entailment.errors import InputError, require
from entailment.tree import wording

FORMAT_VERSION = 4
MANIFEST = "treeward.json"
SHIPPED = Path(__file__).with_name("shipped")


def write_manifest(folder: Path, kind: str, settings: Mapping[str, Any]) -> None:
    manifest = {"format_version": FORMAT_VERSION, "kind": kind, "settings": settings}
    (folder / MANIFEST).write_text(
        json.dumps(manifest, indent=None if kind == "retriever" else 2) + "\n", encoding="utf-8"
    )


def read_manifest(folder: Path, kind: str) -> dict[str, Any]:
    """The model's settings, brought up to the current format."""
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
        return _migrated(manifest)
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"The model folder {folder} is damaged: {error}") from error


def locate(value: str | Path | None, kind: str) -> Path:
    """No value, like `shipped`, means the model inside the package.

    The path is absolute, since workers have another working directory.
    """
    return SHIPPED / kind if value in (None, "shipped") else Path(str(value)).expanduser().resolve()


def model_folder(value: str | Path | None, setting: str, kind: str) -> Path:
    """The folder that a setting names, once it is known to hold a model of this kind."""
    folder = locate(value, kind)
    try:
        read_manifest(folder, kind)
    except InputError as error:
        raise InputError(f"{setting}: {error}") from error
    return folder


def leaf_key(sentence: str) -> str:
    """How a model remembers a training sentence, without holding its text."""
    return digest(wording(sentence))[:10]


def _migrated(manifest: dict[str, Any]) -> dict[str, Any]:
    settings = manifest["settings"]
    if manifest["format_version"] == 1 and manifest["kind"] == "retriever":
        settings["leaves"] = [list(map(leaf_key, tree)) for tree in settings["leaves"]]
    if manifest["format_version"] < 3 and manifest["kind"] == "policy":
        settings |= {"trust": 1.0, "precedents": False}
    if manifest["format_version"] < 4 and manifest["kind"] == "policy":
        settings |= {"encode_once": False, "copy_words": False}
    return settings
