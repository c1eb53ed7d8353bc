"""Pretrained models and tokenizers, by hub name or from a folder."""

from pathlib import Path
from typing import Any

import transformers

from entailment.errors import InputError
from modeling.manifest import MANIFEST


def load_pretrained(loader: Any, name: str, **options: Any) -> Any:
    """`loader.from_pretrained(name)`, without remote code, library chatter or a traceback on failure.

    Inside a Treeward model folder, which may come from anyone, only safetensors are read.
    """
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    if hasattr(loader, "_model_mapping") or issubclass(loader, transformers.PreTrainedModel):
        stored = any(
            (parent / MANIFEST).is_file()
            for parent in (Path(name).absolute(), *Path(name).absolute().parents)
        )
        options["use_safetensors"] = True if stored and Path(name).is_dir() else None
    try:
        return loader.from_pretrained(name, trust_remote_code=False, **options)
    except (OSError, ValueError) as error:
        cause = str(error).strip().splitlines()[0]
        raise InputError(
            f"Cannot load {name!r}: it must be a model folder, or a hub name that this machine can "
            f"download. ({cause})"
        ) from error
