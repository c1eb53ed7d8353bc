"""Accuracy of the prover and of sentence-level NLI on monotonicity inferences, and the prover's speed.

python benchmarks/natural_logic.py accuracy dev|test|HELP_test.tsv
python benchmarks/natural_logic.py speed ENTAILMENTBANK/dataset/task_1/dev.jsonl
"""

import argparse
import csv
import re
import time
from collections import defaultdict
from pathlib import Path
from random import Random
from statistics import fmean
from typing import NamedTuple

from entailment.textfile import read_json_lines, read_lines
from reward_servers.model_config import ModelsConfig
from reward_servers.models.loading import LocalModels
from reward_servers.natural_logic import prove
from reward_servers.roles import Role

INFERENCES = Path(__file__).parents[1] / "tests" / "test_reward_servers" / "logic"
CHOICE = re.compile(r"\[(.*)/(.*)\]")
HELP_SAMPLE = 400
COMPARISONS = 150


class Inference(NamedTuple):
    group: str
    premise: str
    conclusion: str
    valid: bool


def written_inferences(split: str) -> list[Inference]:
    inferences = []
    for line in read_lines(INFERENCES / f"inferences_{split}.txt"):
        if not line.startswith("#"):
            direction, template = line.split("\t")
            narrow, broad = CHOICE.sub(r"\1", template), CHOICE.sub(r"\2", template)
            inferences.append(Inference(direction, narrow, broad, direction == "up"))
            inferences.append(Inference(direction, broad, narrow, direction == "down"))
    return inferences


def help_inferences(path: Path) -> list[Inference]:
    rows = Random(0).sample(list(csv.DictReader(read_lines(path), delimiter="\t")), HELP_SAMPLE)
    return [
        Inference(row["gold_label"], row["sentence1"], row["sentence2"], row["gold_label"] == "entailment")
        for row in rows
    ]


def accuracy(models: LocalModels, source: str, show_errors: bool) -> None:
    cases = written_inferences(source) if source in ("dev", "test") else help_inferences(Path(source))
    pairs = [(case.premise, case.conclusion) for case in cases]
    proofs = prove(models, pairs)
    for name, answers in (
        ("prover", [proof.verdict == "valid" for proof in proofs]),
        ("NLI", [p > 0.5 for p in models.ask(Role.NLI, pairs)]),
    ):
        right = defaultdict(list)
        for case, answer in zip(cases, answers, strict=True):
            for group in ("all", case.group):
                right[group].append(answer == case.valid)
        print(
            f"{name:8}",
            *(f"{group} {fmean(hits):.1%} of {len(hits)}" for group, hits in right.items()),
            sep="   ",
        )
    for case, proof in zip(cases, proofs, strict=True):
        if show_errors and (proof.verdict == "valid") != case.valid:
            edits = [
                (s.premise, s.conclusion, s.relation, s.polarity) for s in proof.trace if s.edit != "keep"
            ]
            print(f"{case.premise} => {case.conclusion} [{proof.verdict}] {edits}")


def speed(models: LocalModels, path: Path) -> None:
    """Each hypothesis against the intermediate conclusions of its tree, both ways, with nothing cached."""
    pairs = [
        (text, row["hypothesis"])
        for _, row in read_json_lines(path)
        for text in list(row["meta"]["intermediate_conclusions"].values())[:-1]
    ][:COMPARISONS]
    prove(models, [("a small dog barks", "some animal makes a noise")])  # loads the models
    started = time.perf_counter()
    prove(models, pairs + [pair[::-1] for pair in pairs])
    seconds = time.perf_counter() - started
    sentences = {text for pair in pairs for text in pair}
    length = fmean(len(text.split()) for text in sentences)
    print(f"{len(pairs)} comparisons of {len(sentences)} sentences ({length:.0f} words): {seconds:.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("measure", choices=("accuracy", "speed"))
    parser.add_argument("source")
    parser.add_argument("--chunker", default=ModelsConfig.chunker)
    parser.add_argument("--errors", action="store_true", help="list the prover's mistakes")
    args = parser.parse_args()
    models = LocalModels(ModelsConfig(chunker=args.chunker))
    if args.measure == "speed":
        speed(models, Path(args.source))
    else:
        accuracy(models, args.source, args.errors)


if __name__ == "__main__":
    main()
