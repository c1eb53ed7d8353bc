"""`treeward check`: whether premises give a conclusion, with the reasons."""

import argparse
import json
from itertools import batched
from pathlib import Path

from entailment.errors import located, require
from entailment.inference import Inference
from entailment.reading.files import read_pairs
from entailment.reading.steps import checked_step, read_steps
from entailment.textfile import name_of
from modeling.manifest import model_folder
from reward_servers.model_config import ModelsConfig
from treeward.console import counted

BATCH = 64
"""Steps judged together, after which their results are printed."""
MODEL_OPTIONS = {
    "alignment": "a sentence-embedding model",
    "relation": "a folder written by `treeward fit relation`",
    "monotonicity": "a folder written by `treeward fit monotonicity`",
    "device": "auto, cpu or cuda",
    "precision": "auto, bf16 or fp32",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("first", nargs="?", metavar="PREMISE")
    parser.add_argument(
        "rest", nargs="*", metavar="SENTENCE", help="further premises, and last the conclusion"
    )
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        "--pairs", type=Path, metavar="FILE", help="a table of premises and conclusions; - is standard input"
    )
    source.add_argument(
        "--steps", type=Path, metavar="FILE", help="JSON rows of `premises` and a `conclusion`"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object for each step")
    parser.add_argument("--verifier", metavar="FOLDER", help="what `fit verifier` wrote")
    parser.add_argument(
        "--chunker",
        help=f"an instruction model, or `rules` (default: {ModelsConfig.chunker} for pairs, and else rules)",
    )
    for name, meaning in MODEL_OPTIONS.items():
        parser.add_argument(
            f"--{name}", default=getattr(ModelsConfig, name), help=f"{meaning} (default: %(default)s)"
        )


def run(args: argparse.Namespace) -> int:
    steps = _steps(args)
    are_pairs = args.pairs or len(args.rest) == 1
    config = ModelsConfig(
        chunker=args.chunker or (ModelsConfig.chunker if are_pairs else "rules"),
        verifier=str(model_folder(args.verifier, "--verifier", "verifier")),
        **{name: getattr(args, name) for name in MODEL_OPTIONS},
    )

    from reward_servers.models.loading import LocalModels
    from treeward.proving.step_display import show
    from verifier.trace import traced

    models = LocalModels(config)
    results = (one for batch in batched(steps, BATCH, strict=False) for one in traced(models, batch))
    for result in counted("Checking", results, len(steps)):
        if args.json:
            print(json.dumps(result.to_dict()), flush=True)
        else:
            show(result)
    return 0


def _steps(args: argparse.Namespace) -> list[Inference]:
    if not (args.pairs or args.steps):
        require(
            args.rest, "Give premises and a conclusion, each in quotes, or --pairs FILE, or --steps FILE."
        )
        return [_checked("The command line", [args.first, *args.rest[:-1]], args.rest[-1])]
    require(args.first is None, "Give either sentences or a file, not both.")
    if args.steps:
        return [step for step, _ in read_steps(args.steps)]
    pairs = [_checked(place, [premise], conclusion) for place, premise, conclusion in read_pairs(args.pairs)]
    require(pairs, f"{name_of(args.pairs)} holds no pairs.")
    return pairs


def _checked(place: str, premises: list[str], conclusion: str) -> Inference:
    with located(place):
        return checked_step(premises, conclusion)
