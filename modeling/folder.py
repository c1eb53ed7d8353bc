"""Model folders: a JSON manifest that states the format version, beside safetensors weights."""

import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor

from entailment.errors import InputError
from modeling.manifest import read_manifest, write_manifest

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
    write_manifest(folder, kind, settings)


def read_model(folder: Path, kind: str) -> tuple[dict[str, Any], dict[str, Tensor]]:
    """The settings and weights that `write_model` stored."""
    try:
        return read_manifest(folder, kind), load_file(folder / WEIGHTS)
    except (OSError, SafetensorError) as error:
        raise InputError(f"The model folder {folder} is damaged: {error}") from error
