"""Generated problems as Tasks 1 and 2, in EntailmentBank's layout."""

import hashlib
import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from filelock import FileLock

from entailment.download import cache_folder
from entailment.errors import require
from entailment.generated.problems import LogicProblem, generate_problem
from entailment.generated.resources import check_split
from entailment.notation import proof_of
from entailment.rows import numbered
from entailment.sentences import plain
from entailment.tree import Step, Tree

SIZES = {"train": 2000, "dev": 200, "test": 400}
DEPTHS = (1, 2, 3, 4, 5)
DISTRACTORS = 10


def fetch(task: int, split: str, limit: int | None = None) -> Path:
    """A cached folder in the official layout that holds the split, or its first `limit` problems."""
    require(task in (1, 2), "The generated logic problems have Tasks 1 and 2.")
    check_split(split)
    size = min(SIZES[split], limit or SIZES[split])
    root = cache_folder() / f"logic-{_version()}-{size}"
    if not _path(root, task, split).is_file():
        root.mkdir(parents=True, exist_ok=True)
        with FileLock(root / f"{split}.lock"):
            if not _path(root, task, split).is_file():  # Another process may have written it meanwhile.
                print(f"Generating {size} logic problems for {split}, once.", file=sys.stderr)
                write_dataset(root, {split: size})
    return root


def write_dataset(
    root: Path,
    sizes: dict[str, int] = SIZES,
    *,
    first_seed: int = 0,
    depths: Sequence[int] = DEPTHS,
    distractors: int = DISTRACTORS,
) -> None:
    """Supported problems, which take the depths in turn. Task 1 has the same ones without distractors."""
    for split, size in sizes.items():
        problems = [
            generate_problem(first_seed + n, split, depth=depths[n % len(depths)], distractors=distractors)
            for n in range(size)
        ]
        for task in (1, 2):
            path = _path(root, task, split)
            path.parent.mkdir(parents=True, exist_ok=True)
            # A reader takes any file under the final name to be complete.
            partial = path.with_suffix(".partial")
            partial.write_text(
                "".join(json.dumps(_row(one, task)) + "\n" for one in problems), encoding="utf-8"
            )
            partial.replace(path)


def _row(problem: LogicProblem, task: int) -> dict[str, Any]:
    """Sentences are spelled as EntailmentBank's are, which is what the policy reads and writes."""
    assert problem.tree is not None
    steps = tuple(Step(step.premises, plain(step.conclusion)) for step in problem.tree.steps)
    tree = Tree(tuple(map(plain, problem.facts)), steps)
    if task == 1:
        tree = tree.over([tree.facts[leaf] for leaf in sorted(tree.leaves[-1])])
    proof = proof_of(tree, list(numbered(tree.facts)))
    return {"id": problem.id, "hypothesis": plain(problem.hypothesis), "facts": tree.facts, "proof": proof}


def _path(root: Path, task: int, split: str) -> Path:
    return root / "dataset" / f"task_{task}" / f"{split}.jsonl"


def _version() -> str:
    """A digest of the generator, so that no cached problem outlives the code that can check it."""
    sources = sorted(path for path in Path(__file__).parent.iterdir() if path.suffix in (".py", ".yaml"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:12]
