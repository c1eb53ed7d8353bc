"""Pretrained models and tokenizers, by hub name or from a folder."""

from typing import Any

import transformers

from entailment.errors import InputError


def load_pretrained(loader: Any, name: str, **options: Any) -> Any:
    """`loader.from_pretrained(name)`, without remote code, library chatter or a traceback on failure."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        return loader.from_pretrained(name, trust_remote_code=False, **options)
    except (OSError, ValueError) as error:
        cause = str(error).strip().splitlines()[0]
        raise InputError(
            f"Cannot load {name!r}: it must be a model folder, or a hub name that this machine can "
            f"download. ({cause})"
        ) from error
