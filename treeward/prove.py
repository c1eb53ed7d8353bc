"""`treeward prove`: a tree for a user's own facts, in this process."""

import argparse
import json
from pathlib import Path

from entailment.corpus import read_sentences
from entailment.errors import require
from entailment.notation import proof_of
from entailment.state import State
from entailment.tree import Tree, wording
from modeling.manifest import model_folder
from modeling.retrieval.config import RetrieverConfig
from treeward.console import note, printable, progress


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("hypothesis", metavar="HYPOTHESIS")
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--facts", type=Path, metavar="FILE", help="up to 100 sentences, one on each line")
    source.add_argument("--corpus", type=Path, metavar="FILE", help="any number of them, to retrieve from")
    parser.add_argument("--model", metavar="FOLDER", help="a policy, as `train` writes it")
    parser.add_argument("--controller", metavar="FOLDER", help="what `fit controller` wrote")
    parser.add_argument(
        "--search",
        choices=("greedy", "metgen", "speh", "hybrid"),
        help="default: hybrid with a controller, else greedy",
    )
    parser.add_argument(
        "--retriever",
        default=RetrieverConfig.model,
        metavar="MODEL",
        help="what `fit retriever` wrote, or an embedding model (default: %(default)s)",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(args: argparse.Namespace) -> int:
    from configs.loading import build_search, load_config
    from search.base import SolverSetup

    hypothesis = " ".join(args.hypothesis.split())
    require(wording(hypothesis), "The hypothesis has no words.")
    require(hypothesis == hypothesis.encode(errors="replace").decode(), "The hypothesis is not UTF-8 text.")
    sentences = read_sentences(args.facts or args.corpus)
    search = build_search(
        load_config([f"search={args.search or ('hybrid' if args.controller else 'greedy')}"])
    )
    policy = model_folder(args.model, "--model", "policy")
    controller = (
        model_folder(args.controller, "--controller", "controller") if search.needs_controller else None
    )
    corpus, facts = (sentences, ()) if args.corpus else ((), tuple(sentences))
    setup = SolverSetup(
        search, policy, controller, corpus, RetrieverConfig(model=args.retriever), "auto", "auto"
    )

    from search.solver import Solver

    with progress("Indexing") as advance:
        solver = Solver(setup, lambda done: advance(done, len(corpus), ""))
    ((tree, _),) = solver([State(hypothesis, facts, exhaustive=False)])
    if args.json:
        facts_by_label = {f"sent{number}": fact for number, fact in enumerate(tree.facts, 1)}
        print(json.dumps({"id": "1", "proof": proof_of(tree, list(facts_by_label)), "facts": facts_by_label}))
    else:
        print(*_drawn(tree, len(tree.sentences) - 1), sep="\n")
    note("This is the best tree that the search found. Its steps have not been checked.")
    return 0


def _drawn(tree: Tree, number: int) -> list[str]:
    lines, index = [printable(tree.sentences[number])], number - len(tree.facts)
    premises = tree.steps[index].premises if index >= 0 else ()
    for premise in premises:
        head, *rest = _drawn(tree, premise)
        branch, stem = ("└── ", "    ") if premise == premises[-1] else ("├── ", "│   ")
        lines += [branch + head, *(stem + line for line in rest)]
    return lines
