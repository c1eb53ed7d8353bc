"""Pretrained models and tokenizers, by hub name or from a folder."""

import os
from pathlib import Path
from typing import Any

import transformers
from huggingface_hub import try_to_load_from_cache

from entailment.errors import InputError
from modeling.manifest import MANIFEST

WEIGHTS = "model.safetensors"
LAST_FILES = {transformers.AutoConfig: "config.json", transformers.AutoTokenizer: "tokenizer.json"}
"""With this file in the cache, the hub need not be asked, which would take seconds of each start."""


def load_pretrained(loader: Any, name: str, **options: Any) -> Any:
    """`loader.from_pretrained(name)`, without remote code, library chatter or a traceback on failure."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    folder, wanted = Path(name).absolute(), LAST_FILES.get(loader, WEIGHTS)
    if wanted == WEIGHTS:
        # Or transformers would run the hub's kernels on a GPU, and ask a service to convert old weights.
        options["use_kernels"], os.environ["DISABLE_SAFETENSORS_CONVERSION"] = False, "1"
    try:
        if not folder.is_dir():
            options["local_files_only"] = isinstance(try_to_load_from_cache(name, wanted), str)
        elif wanted == WEIGHTS and any((one / MANIFEST).is_file() for one in (folder, *folder.parents)):
            options["use_safetensors"] = True  # A model folder may come from anyone, so no pickle is read.
        return loader.from_pretrained(name, trust_remote_code=False, **options)
    except (OSError, ValueError) as error:
        cause = str(error).strip().splitlines()[0]
        raise InputError(
            f"Cannot load {name!r}: it must be a model folder, or a hub name that this machine can "
            f"download. ({cause})"
        ) from error
