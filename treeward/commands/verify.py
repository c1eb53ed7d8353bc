"""`treeward verify`: judges someone else's trees or chains of sentences, and names the first bad step."""

import argparse
import json
from itertools import batched
from pathlib import Path

from entailment.errors import require
from entailment.rows import read_problems
from modeling.manifest import model_folder
from reward_servers.model_config import ModelsConfig
from treeward.console import counted, printable
from treeward.proving.argument import Argument
from treeward.proving.question import Question

BATCH = 32


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--problems",
        type=Path,
        required=True,
        metavar="FILE",
        help="JSON rows of a hypothesis, facts, and a proof or a chain; - is standard input",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object for each row")
    parser.add_argument("--verifier", metavar="FOLDER", help="what `fit verifier` wrote")
    parser.add_argument("--device", choices=("auto", "cpu", "cuda"), default="auto")


def run(args: argparse.Namespace) -> int:
    arguments = []
    for row, record in read_problems(args.problems):
        require(not row.choices, f"{row.place}: a proof is of one 'hypothesis', not of 'choices'")
        question = Question.of(row.hypothesis, row.facts, row.id, row.place)
        arguments.append(Argument.of(question, record.get("proof"), record.get("chain")))
    folder = model_folder(args.verifier, "--verifier", "verifier")

    from reward_servers.models.loading import LocalModels
    from treeward.proving.verifying import verified

    models = LocalModels(ModelsConfig(verifier=str(folder), device=args.device))
    results = (one for batch in batched(arguments, BATCH, strict=False) for one in verified(models, batch))
    for result in counted("Verifying", results, len(arguments)):
        print(
            json.dumps(result.to_dict()) if args.json else f"\n== {printable(result.id)}\n{result!r}",
            flush=True,
        )
    return 0
