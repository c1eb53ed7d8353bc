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
from reward_servers.model_config import ModelsConfig
from treeward.console import printable, progress

SUPPORTED = 0.5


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
    tree = tree.pruned()
    labels, confidences = [f"sent{number}" for number in range(1, len(tree.facts) + 1)], _confidences(tree)
    supported = min(confidences) >= SUPPORTED
    if args.json:
        result = {
            "id": "1",
            "proof": proof_of(tree, labels),
            "facts": dict(zip(labels, tree.facts, strict=True)),
        }
        print(json.dumps(result | {"confidence": min(confidences), "supported": supported}))
    else:
        print(*_drawn(tree, confidences, len(tree.sentences) - 1), sep="\n")
        print(
            f"\n{'Supported' if supported else 'Not supported'}: the weakest step has {min(confidences):.2f}."
        )
    return 0 if supported else 3


def _confidences(tree: Tree) -> list[float]:
    """For each step, an NLI model's probability that its premises entail its conclusion."""
    from modeling.hardware import Hardware
    from reward_servers.models.nli import NliModel

    text = [sentence.rstrip(". ") + "." for sentence in tree.sentences]
    numbered = enumerate(tree.steps, len(tree.facts))
    pairs = [
        (" ".join(text[premise] for premise in step.premises), text[number]) for number, step in numbered
    ]
    return NliModel(ModelsConfig.nli, Hardware.choose())(pairs)


def _drawn(tree: Tree, confidences: list[float], number: int) -> list[str]:
    sentence, index = printable(tree.sentences[number]), number - len(tree.facts)
    if index < 0:
        return [sentence]
    lines, premises = [f"{sentence}  ({confidences[index]:.2f})"], tree.steps[index].premises
    for premise in premises:
        head, *rest = _drawn(tree, confidences, premise)
        branch, stem = ("└── ", "    ") if premise == premises[-1] else ("├── ", "│   ")
        lines += [branch + head, *(stem + line for line in rest)]
    return lines
