"""`treeward score`: the official metrics of a file of predictions."""

import argparse
from collections import Counter
from pathlib import Path

from entailment import official
from entailment.config import BLEURT, SIMILARITIES, DataConfig, ScoringConfig
from entailment.dataset import SPLITS, TASKS
from entailment.errors import InputError
from entailment.metrics import metrics_json
from entailment.predictions import read_predictions
from entailment.similarity import BLEURT_THRESHOLD, TOKEN_F1, Similarity
from treeward.console import note
from treeward.reports.metric_tables import Heading, metric_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "predictions", type=Path, help="a line '$proof$ = ...' for each problem, or a .jsonl file"
    )
    parser.add_argument(
        "--data", metavar="ROOT", help="a folder in the official layout (default: download it)"
    )
    parser.add_argument("--task", type=int, choices=TASKS, required=True)
    parser.add_argument("--split", choices=SPLITS, required=True)
    parser.add_argument("--limit", type=int, metavar="N", help="the predictions are for the first N problems")
    parser.add_argument("--similarity", choices=SIMILARITIES, default="bleurt", help="default: bleurt")
    parser.add_argument(
        "--bleurt", default=BLEURT, metavar="MODEL", help=f"hub name or folder (default: {BLEURT})"
    )
    parser.add_argument("--json", action="store_true", help="print each problem's metrics and their mean")


def run(args: argparse.Namespace) -> int:
    split = DataConfig(name="entailmentbank", root=args.data, task=args.task, limit=args.limit).load(
        args.split
    )
    split.require_trees("`treeward score`")
    file = read_predictions(args.predictions, split)
    similarity = load_similarity(ScoringConfig(similarity=args.similarity, bleurt=args.bleurt))
    problems = official.score(file.predictions, split, similarity)
    if file.malformed:
        note(f"Malformed proofs: {len(file.malformed)} of {len(problems)}. Scored by the official rules.")
    for number, flaw in file.malformed.items():
        note(f"  line {number} ({split.given[number - 1].id}): {flaw}")
    if shared := [name for name, count in Counter(row.id for row in split.given).items() if count > 1]:
        note(f"As officially, rows that share an id are marked against the last: {', '.join(shared)}.")
    table = metric_table(Heading.of(split, similarity.name), {"predictions": problems})
    print(metrics_json(problems) if args.json else table.markdown())
    return 0


def load_similarity(config: ScoringConfig, device: str = "auto") -> Similarity:
    if config.similarity == TOKEN_F1.name:
        return TOKEN_F1
    from modeling.bleurt import Bleurt

    try:
        return Similarity(config.similarity, Bleurt(config.bleurt, device), BLEURT_THRESHOLD)
    except InputError as error:
        raise InputError(
            f"{error} The similarity token-f1 needs no model, and gives the same Leaves and Steps."
        ) from error
