"""Model folders: a JSON manifest that states the format version, beside safetensors weights."""

import json
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor

from entailment.errors import InputError, require

FORMAT_VERSION = 1
MANIFEST = "treeward.json"
WEIGHTS = "weights.safetensors"


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """An empty folder that takes the place of `folder` once it is complete, so none is ever half written."""
    draft, previous = (folder.with_name(f".{folder.name}.{suffix}") for suffix in ("draft", "previous"))
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    yield draft
    for weights in draft.rglob("*.safetensors"):  # the library writes them for their owner alone
        weights.chmod(draft.stat().st_mode & 0o666)
    if folder.exists():
        shutil.rmtree(previous, ignore_errors=True)
        folder.rename(previous)
    draft.rename(folder)
    shutil.rmtree(previous, ignore_errors=True)


def write_model(folder: Path, kind: str, settings: Mapping[str, Any], weights: Mapping[str, Tensor]) -> None:
    """Fill an existing folder, usually the one that `replacing` gives."""
    save_file({name: weight.cpu().contiguous() for name, weight in weights.items()}, folder / WEIGHTS)
    manifest = {"format_version": FORMAT_VERSION, "kind": kind, "settings": settings}
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")


def read_model(folder: Path, kind: str) -> tuple[dict[str, Any], dict[str, Tensor]]:
    """The settings and weights that `write_model` stored."""
    require((folder / MANIFEST).is_file(), f"{folder} is not a Treeward model folder: it has no {MANIFEST}.")
    try:
        manifest = json.loads((folder / MANIFEST).read_text(encoding="utf-8"))
        require(
            manifest["format_version"] <= FORMAT_VERSION,
            f"{folder} has format version {manifest['format_version']}, and this release reads up to "
            f"{FORMAT_VERSION}. Upgrade Treeward.",
        )
        require(manifest["kind"] == kind, f"{folder} holds a {manifest['kind']} model, not a {kind} model.")
        return manifest["settings"], load_file(folder / WEIGHTS)
    except (OSError, ValueError, KeyError, SafetensorError) as error:
        raise InputError(f"The model folder {folder} is damaged: {error}") from error
