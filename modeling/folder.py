"""Model folders: a JSON manifest that states the format version, beside safetensors weights."""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor

from entailment.errors import InputError, TreewardError
from modeling.manifest import read_manifest, write_manifest

WEIGHTS = "weights.safetensors"


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """An empty folder that takes the place of `folder` once it is complete, so none is ever half written."""
    draft, previous = (folder.with_name(f".{folder.name}.{suffix}") for suffix in ("draft", "previous"))
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    try:
        yield draft
        for weights in draft.rglob("*.safetensors"):  # safetensors makes them private to their owner.
            weights.chmod(draft.stat().st_mode & 0o666)
        for path in filter(Path.is_file, draft.rglob("*")):
            with path.open("rb") as file:
                os.fsync(file.fileno())  # Otherwise a power cut could leave the files empty.
    except BaseException:
        shutil.rmtree(draft, ignore_errors=True)  # The draft may be what has filled the disk.
        raise
    if folder.exists():
        shutil.rmtree(previous, ignore_errors=True)
        folder.rename(previous)
    draft.rename(folder)
    shutil.rmtree(previous, ignore_errors=True)


@contextmanager
def writing_to(folder: Path) -> Iterator[None]:
    """Turn a failed write into one message. torch and safetensors report a full disk differently."""
    try:
        yield
    except (OSError, RuntimeError, SafetensorError) as error:
        raise TreewardError(
            f"Cannot write {folder}, where {shutil.disk_usage(folder).free >> 20} MB are free: {error}. "
            "Earlier checkpoints are intact, and repeating the command resumes."
        ) from error


def write_model(folder: Path, kind: str, settings: Mapping[str, Any], weights: Mapping[str, Tensor]) -> None:
    """Fill an existing folder, usually the one that `replacing` gives."""
    with writing_to(folder):
        save_file({name: weight.cpu().contiguous() for name, weight in weights.items()}, folder / WEIGHTS)
    write_manifest(folder, kind, settings)


def write_pretrained(folder: Path, model: Any, tokenizer: Any) -> None:
    """Store a model and its tokenizer in the form that transformers reads."""
    with writing_to(folder.parent):
        model.save_pretrained(folder)
        tokenizer.save_pretrained(folder)


def read_model(folder: Path, kind: str) -> tuple[dict[str, Any], dict[str, Tensor]]:
    """The settings and weights that `write_model` stored."""
    try:
        return read_manifest(folder, kind), load_file(folder / WEIGHTS)
    except (OSError, SafetensorError) as error:
        raise InputError(f"The model folder {folder} is damaged: {error}") from error
