"""`treeward check`: the natural-logic trace and verdict for a premise and a conclusion."""

from __future__ import annotations

import argparse
import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from entailment.errors import require
from entailment.reading.files import read_pairs
from entailment.textfile import name_of
from reward_servers.logic.words import words
from reward_servers.model_config import ModelsConfig
from treeward.console import printable

if TYPE_CHECKING:
    from rich.console import Console

    from reward_servers.natural_logic import Proof

BATCH = 64
"""Pairs proved together, after which their results are printed."""
MAX_CHARACTERS = 2000
_MODEL_OPTIONS = {
    "chunker": "an instruction model, or `rules`",
    "alignment": "a sentence-embedding model",
    "relation": "a folder written by `treeward fit relation`",
    "monotonicity": "a folder written by `treeward fit monotonicity`",
    "device": "auto, cpu or cuda",
    "precision": "auto, bf16 or fp32",
}
_COLOURS = {"valid": "green", "invalid": "red", "unknown": "yellow"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("premise", nargs="?", metavar="PREMISE")
    parser.add_argument("conclusion", nargs="?", metavar="CONCLUSION")
    parser.add_argument(
        "--pairs", type=Path, metavar="FILE", help="a table of premises and conclusions; - is standard input"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object for each pair")
    for name, meaning in _MODEL_OPTIONS.items():
        parser.add_argument(
            f"--{name}", default=getattr(ModelsConfig, name), help=f"{meaning} (default: %(default)s)"
        )


def run(args: argparse.Namespace) -> int:
    if args.pairs:
        require(args.premise is None, "Give either two sentences or --pairs, not both.")
        pairs = [_checked(*row) for row in read_pairs(args.pairs)]
        require(pairs, f"{name_of(args.pairs)} holds no pairs.")
    else:
        require(
            args.conclusion is not None, "Give a premise and a conclusion, each in quotes, or --pairs FILE."
        )
        pairs = [_checked("The command line", args.premise, args.conclusion)]
    config = ModelsConfig(**{name: getattr(args, name) for name in _MODEL_OPTIONS})

    from rich.console import Console

    from reward_servers.models.loading import LocalModels
    from reward_servers.natural_logic import prove

    models, console = LocalModels(config), Console(markup=False, emoji=False, highlight=False)
    for start in range(0, len(pairs), BATCH):
        batch = pairs[start : start + BATCH]
        for (premise, conclusion), proof in zip(batch, prove(models, batch), strict=True):
            if args.json:
                print(json.dumps({"premise": premise, "conclusion": conclusion, **asdict(proof)}), flush=True)
            else:
                _show(console, premise, conclusion, proof)
    return 0


def _checked(place: str, premise: str, conclusion: str) -> tuple[str, str]:
    for name, text in (("premise", premise), ("conclusion", conclusion)):
        require(words(text), f"{place}: the {name} has no words.")
        require(len(text) <= MAX_CHARACTERS, f"{place}: the {name} is over {MAX_CHARACTERS} characters long.")
        require(text == text.encode(errors="replace").decode(), f"{place}: the {name} is not UTF-8 text.")
    return premise.strip(), conclusion.strip()


def _show(console: Console, premise: str, conclusion: str, proof: Proof) -> None:
    from rich import box
    from rich.table import Table
    from rich.text import Text

    from reward_servers.logic.relations import Relation

    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for heading in ("premise", "conclusion", "relation", "polarity", "projected", "state"):
        table.add_column(heading, overflow="fold", no_wrap=heading not in ("premise", "conclusion"))
    for step in proof.trace:
        relation, projected = (Relation[name.upper()].symbol for name in (step.relation, step.projected))
        table.add_row(
            Text(printable(step.premise) or "(inserted)"),
            Text(printable(step.conclusion) or "(deleted)"),
            relation if step.edit == "keep" else f"{relation} {step.relation} {step.p_relation:.2f}",
            f"{step.polarity} {step.p_polarity:.2f}" if step.polarity else "",
            f"{projected} (moved)" if step.edit == "move" else projected,
            Text(step.state, _COLOURS[step.state]),
            style="dim" if step.edit == "keep" else None,
        )
    console.print(f"Premise:    {printable(premise)}\nConclusion: {printable(conclusion)}", table)
    console.print(f"{proof.verdict} (p_valid {proof.p_valid:.2f})\n", style=f"bold {_COLOURS[proof.verdict]}")
