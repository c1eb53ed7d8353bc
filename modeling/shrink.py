"""`python -m modeling.shrink`: a copy of a model folder that is small enough to pass around."""

import argparse
import shutil
import sys
from pathlib import Path

from safetensors.torch import load_file
from transformers import AutoModel

from entailment.errors import TreewardError, require
from modeling.encoder import WHOLE, write_difference
from modeling.folder import read_model, replacing, write_model
from modeling.manifest import MANIFEST
from modeling.pretrained import load_pretrained


def shrink(kind: str, source: Path, target: Path, base: str | None, rank: int) -> None:
    """Weights become fp16, and a tuned encoder becomes its difference from `base`."""
    settings, weights = read_model(source, kind)
    require(not target.exists(), f"{target} exists already.")
    require(kind != "policy" or settings["lora_rank"], "Only a policy that was trained with LoRA can shrink.")
    require(
        base or not (source / WHOLE).exists(), f"Name the model that this {kind} started from, with --base."
    )
    with replacing(target) as draft:
        write_model(draft, kind, settings, {name: weight.half() for name, weight in weights.items()})
        for table in set(source.glob("*.json")) - {source / MANIFEST}:
            shutil.copy(table, draft)
        if base:
            tuned = load_file(source / WHOLE / "model.safetensors")
            write_difference(draft, tuned, load_pretrained(AutoModel, base).state_dict(), base, rank)


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m modeling.shrink", description=__doc__)
    parser.add_argument("kind", choices=("policy", "controller", "retriever"))
    parser.add_argument("source", type=Path)
    parser.add_argument("target", type=Path)
    parser.add_argument("--base", help="the hub name that a controller or retriever started from")
    parser.add_argument("--rank", type=int, default=32)
    try:
        shrink(**vars(parser.parse_args()))
    except TreewardError as error:
        sys.exit(str(error))
