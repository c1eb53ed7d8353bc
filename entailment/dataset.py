"""One split of one task, from a folder in EntailmentBank's layout."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from entailment.errors import require
from entailment.notation import ROOT
from entailment.problem import Problem
from entailment.rows import Row, read_rows
from entailment.tree import Step, Tree, wording

TASKS = (1, 2, 3)
SPLITS = ("train", "dev", "test")


@dataclass(frozen=True)
class Split:
    task: int
    name: str
    given: list[Row]
    """The sentences that a model is shown."""
    gold: list[Row]
    """The gold proofs, row for row. Task 3 takes them from any Task 1; otherwise these are `given`."""
    files: list[Path]

    @cached_property
    def problems(self) -> list[Problem]:
        return [_problem(given, gold, self.task) for given, gold in zip(self.given, self.gold, strict=True)]

    @property
    def has_trees(self) -> bool:
        """Whether every row has a gold tree."""
        return all(row.proof for row in self.gold)

    def require_trees(self, user: str) -> None:
        for row in self.gold:
            require(row.proof, f"{row.place}: the row has no 'proof', and {user} needs gold trees.")

    def head(self, limit: int | None) -> "Split":
        return Split(self.task, self.name, self.given[:limit], self.gold[:limit], self.files)


def read_split(root: Path, task: int, name: str) -> Split:
    path = root / "dataset" / f"task_{task}" / f"{name}.jsonl"
    if task == 3 and (v3 := root / "v3" / "task_3" / f"{name}.jsonl").is_file():
        path = v3  # the contexts that the official scorer reads
    require(path.is_file(), f"{path} does not exist. A data folder holds dataset/task_N/SPLIT.jsonl.")
    given = read_rows(path, with_proofs=task != 3)
    if task != 3 or not (root / "dataset" / "task_1" / path.name).is_file():
        return Split(task, name, given, given, [path])
    first = read_split(root, 1, name)
    return Split(task, name, given, _paired(given, first), [path, *first.files])


def _paired(given: list[Row], first: Split) -> list[Row]:
    """Task 1's row for each row of Task 3. Rows that share an id are paired in order."""
    by_id = defaultdict(list)
    for row in first.gold:
        by_id[row.id].append(row)
    paired = []
    for row in given:
        require(by_id[row.id], f"Task 3's problem {row.id} has no gold tree in {first.files[0]}.")
        paired.append(by_id[row.id].pop(0))
    return paired


def _problem(given: Row, gold: Row, task: int) -> Problem:
    used = {premise for step in gold.proof for premise in step.premises}
    labels: dict[str, str] = {}
    for label, fact in given.facts.items():
        labels.setdefault(fact, label)
    facts = list(labels)
    numbers = {name: _find(leaf, facts) for name, leaf in gold.facts.items() if name in used}
    steps = []
    for index, (premises, name, text) in enumerate(gold.proof):
        conclusion = given.hypothesis if name == ROOT else text
        steps.append(Step(tuple(sorted({numbers[premise] for premise in premises})), conclusion))
        numbers[name] = len(facts) + index
    tree = Tree(tuple(facts), tuple(steps))
    return Problem(given.id, given.hypothesis, tuple(labels), tuple(labels.values()), task == 1, tree)


def _find(leaf: str, facts: list[str]) -> int:
    """The number of a gold leaf, which is appended if missing. Task 3 writes `a; b` for gold's `a / b`."""
    if leaf not in facts:
        for number, fact in enumerate(facts):
            if wording(fact) == wording(leaf):
                return number
        facts.append(leaf)
    return facts.index(leaf)
