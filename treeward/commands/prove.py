"""`treeward prove`: a tree for a user's own facts, in this process."""

import argparse
import gc
import json
import sys
from collections.abc import Callable
from pathlib import Path

from entailment.errors import require
from entailment.rows import read_problems
from entailment.sentences import read_sentences
from entailment.textfile import STANDARD_INPUT, name_of
from modeling.manifest import model_folder
from treeward.console import counted, note, printable, progress
from treeward.proving.explanation import Explanation, page_of
from treeward.proving.question import Question

NOT_SUPPORTED = 3
"""The exit status for one hypothesis. A batch that was answered exits with 0."""
FORMATS: dict[str, Callable[[Explanation], str]] = {
    "tree": repr,
    "json": lambda one: json.dumps(one.to_dict()),
    "proof": lambda one: printable(one.proof),
    "dot": Explanation.to_dot,
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("hypothesis", nargs="?", metavar="HYPOTHESIS")
    parser.add_argument(
        "--choice", action="append", metavar="HYPOTHESIS", help="one of several hypotheses to choose among"
    )
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        "--facts", type=Path, metavar="FILE", help="text, Markdown, CSV or JSON (default: standard input)"
    )
    source.add_argument(
        "--corpus", type=Path, metavar="FILE", help="the same, of any size; its index is cached"
    )
    source.add_argument(
        "--problems", type=Path, metavar="FILE", help="JSON Lines or a JSON array of hypotheses and facts"
    )
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--format", choices=[*FORMATS, "html"], default="tree")
    output.add_argument(
        "--json", dest="format", action="store_const", const="json", help="short for --format json"
    )
    parser.add_argument(
        "--use-every-fact", action="store_true", help="all the facts belong in the tree, as in Task 1"
    )
    parser.add_argument(
        "--search",
        choices=("greedy", "consensus", "metgen", "speh", "hybrid"),
        help="default: hybrid with a --controller, else greedy",
    )
    parser.add_argument(
        "--model", metavar="FOLDER", help="a policy, in place of the one that comes with Treeward"
    )
    for part in ("controller", "retriever", "verifier"):
        parser.add_argument(f"--{part}", metavar="FOLDER", help=f"what `fit {part}` wrote")
    parser.add_argument("--device", choices=("auto", "cpu", "cuda"), default="auto")


def run(args: argparse.Namespace) -> int:
    questions, corpus = _questions(args), read_sentences(args.corpus) if args.corpus else []
    for option, kind in (("model", "policy"), ("controller", "controller"), ("verifier", "verifier")):
        model_folder(getattr(args, option), f"--{option}", kind)  # before torch takes its time

    gc.set_threshold(1_000_000)  # the imports make about as many objects, and none is garbage
    from modeling.memory import keep_heap
    from treeward.proving.prover import Prover

    keep_heap()

    options = {
        name: getattr(args, name) for name in ("search", "controller", "retriever", "verifier", "device")
    }
    with progress("Indexing") as advance:
        prover = Prover(
            args.model,
            corpus=corpus,
            use_every_fact=args.use_every_fact,
            indexing=lambda done: advance(done, len(corpus), ""),
            **options,
        )
    answers = []
    for answer in counted("Proving", prover.answer(questions), len(questions)):
        answers.append(answer)
        if args.problems and args.format == "tree":
            print(f"\n== {printable(answer.id)}")
        if args.format in FORMATS:
            print(FORMATS[args.format](answer), flush=True)
    if args.format == "html":
        print(page_of(answers).encode("ascii", "xmlcharrefreplace").decode())
    return 0 if args.problems or answers[0].supported else NOT_SUPPORTED


def _questions(args: argparse.Namespace) -> list[Question]:
    require(
        (args.hypothesis is not None) + bool(args.choice) + bool(args.problems) == 1,
        "Give either a hypothesis in quotes, or a --choice for each of several, or --problems FILE.",
    )
    if args.problems:
        return _problems(args.problems)
    require(
        args.facts or args.corpus or not sys.stdin.isatty(),
        "Give the facts with --facts FILE, or pipe them in.",
    )
    facts = None if args.corpus else read_sentences(args.facts or STANDARD_INPUT)
    return [Question.among(args.choice, facts) if args.choice else Question.of(args.hypothesis, facts)]


def _problems(path: Path) -> list[Question]:
    problems = read_problems(path)
    questions = [
        Question.among(row.choices, row.facts, row.id, row.place)
        if row.choices
        else Question.of(row.hypothesis, row.facts, row.id, row.place)
        for row, _ in problems
    ]
    if proofs := sum(bool(record.get("proof")) for _, record in problems):
        note(
            f"{name_of(path)}: the 'proof' in {proofs} of {len(problems)} rows is ignored, "
            "because `prove` finds its own. `treeward verify` judges a given one."
        )
    return questions
