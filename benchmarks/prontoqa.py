"""`python -m benchmarks.prontoqa`: problems without trees for `experiment=adapt`, and an exact judge.

The judge reads PrOntoQA's few sentence forms itself, and so owes nothing to the verifier.
"""

import argparse
import json
import re
from collections.abc import Sequence
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

from entailment.dataset import read_split
from entailment.inference import Inference, inferences_of
from entailment.notation import read_proof, tree_of
from entailment.predictions import read_predictions
from entailment.reading.records import read_records
from entailment.tree import Tree, wording

DEPTHS = {"train": (2, 3, 4), "dev": (5,), "test": (5,)}
ROWS = {"train": slice(0, 150), "dev": slice(150, 200), "test": slice(200, 250)}
DISTRACTORS = 4
SENTENCE = re.compile(r"(?:every |each |all |an? )?(\w+) (?:is|are) (not )?(?:an? )?(?:kind of )?(\w+)")


class Link(NamedTuple):
    subject: str
    denied: bool
    attribute: str


def cut(row: dict[str, Any], depth: int, rng: Random) -> list[dict[str, Any]]:
    """A problem for each stretch of the row's chain, which is a fact, a rule, a conclusion and so on."""
    chain, problems = row["chain"], []
    spare = [fact for fact in row["facts"] if fact not in chain]
    for first in range(0, len(chain) - 2 * depth, 2):
        own = chain[first : first + 2 * depth + 1]
        facts = [own[0], *own[1::2], *rng.sample(spare, DISTRACTORS)]
        name = f"{row['id']}-{first // 2}-{depth}"
        problems.append({"id": name, "hypothesis": own[-1], "facts": rng.sample(facts, len(facts))})
    return problems


def write(source: Path, root: Path) -> None:
    rows, rng = [row for _, row in read_records(source)], Random(0)
    (folder := root / "dataset" / "task_2").mkdir(parents=True, exist_ok=True)
    for split, depths in DEPTHS.items():
        problems = [one for row in rows[ROWS[split]] for depth in depths for one in cut(row, depth, rng)]
        (folder / f"{split}.jsonl").write_text("".join(json.dumps(one) + "\n" for one in problems))


def follows(step: Inference) -> bool:
    """Whether all the premises form one chain from the conclusion's subject to its attribute."""
    *links, goal = map(_link, (*step.premises, step.conclusion))
    if not goal or not all(links):
        return False
    onward = {link.subject: link for link in links if link}
    reached = Link(goal.subject, False, goal.subject)
    for _ in links:
        if reached.denied or reached.attribute not in onward:
            return False
        reached = onward.pop(reached.attribute)._replace(subject=goal.subject)
    return reached == goal


def figures(trees: Sequence[Tree]) -> dict[str, float]:
    """A tree is sound if every step follows, and stepwise if each also has just two premises."""
    steps = [inferences_of(tree.pruned()) for tree in trees]
    sound = [all(map(follows, own)) for own in steps]
    stepwise = (
        true and all(len(s.premises) == 2 for s in own) for true, own in zip(sound, steps, strict=True)
    )
    return {"sound": fmean(sound), "stepwise": fmean(stepwise), "length": fmean(map(len, steps))}


def _link(sentence: str) -> Link | None:
    if not (match := SENTENCE.fullmatch(wording(sentence).replace("puses", "pus"))):
        return None
    return Link(match[1], bool(match[2]), match[3])


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.prontoqa", description=__doc__)
    parser.add_argument("root", type=Path, help="the data folder")
    work = parser.add_mutually_exclusive_group(required=True)
    work.add_argument("--write", type=Path, metavar="FILE", help="fill the folder from prontoqa.jsonl")
    work.add_argument("--judge", type=Path, nargs="+", metavar="FILE", help="runs' predictions.tsv")
    parser.add_argument("--split", choices=("dev", "test"), default="dev")
    args = parser.parse_args()
    if args.write:
        return write(args.write, args.root)
    split = read_split(args.root, 2, args.split)
    for path in args.judge:
        rows = zip(split.given, read_predictions(path, split).predictions, strict=True)
        trees = [tree_of(read_proof(one.proof, row.facts), row.facts, row.hypothesis) for row, one in rows]
        print(json.dumps({"predictions": str(path), **figures(trees)}))
    return None


if __name__ == "__main__":
    main()
