"""What the training trees did with each fact. Sentences are kept as hashes, without their text."""

import json
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import combinations
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from entailment.errors import require
from entailment.problem import Problem
from modeling.manifest import leaf_key

FILE = "precedents.json"
SPARE, FINAL = -1, 0
FACT_COUNTS, PAIR_COUNTS = 3, 2

Trees = dict[str, dict[str, int]]
"""For each hypothesis, the step that took each of its facts, counted back from `FINAL`, or `SPARE`."""


class Counts(NamedTuple):
    facts: np.ndarray  # [F, FACT_COUNTS]: trees that took it, that left it, that took it in the final step
    pairs: np.ndarray  # [F, F, PAIR_COUNTS]: trees that took both in one step, and in two


class Precedents:
    def __init__(self, trees: Trees) -> None:
        self.trees = trees
        self.counts = lru_cache(maxsize=1 << 10)(self._counts)
        self._uses: Trees = defaultdict(dict)
        for hypothesis, steps in trees.items():
            for fact, step in steps.items():
                self._uses[fact][hypothesis] = step

    @classmethod
    def load(cls, folder: Path) -> Self:
        require((folder / FILE).is_file(), f"The model folder {folder} has no {FILE}.")
        return cls(json.loads((folder / FILE).read_text(encoding="utf-8")))

    def save(self, folder: Path) -> None:
        (folder / FILE).write_text(json.dumps(self.trees, separators=(",", ":")), encoding="utf-8")

    def extended(self, problems: Iterable[Problem]) -> "Precedents":
        trees = {hypothesis: dict(steps) for hypothesis, steps in self.trees.items()}
        for problem in problems:
            keys = list(map(leaf_key, problem.gold.facts))
            steps: dict[str, int] = {}
            for number, step in enumerate(reversed(problem.gold.steps)):
                steps |= {keys[premise]: number for premise in step.premises if premise < len(keys)}
            hypothesis = leaf_key(problem.hypothesis)
            trees[hypothesis] = dict.fromkeys(keys, SPARE) | trees.get(hypothesis, {}) | steps
        return Precedents(trees)

    def _counts(self, hypothesis: str, facts: tuple[str, ...]) -> Counts:
        """The hypothesis's own tree never counts, so training sees what a new problem will."""
        own, takers = leaf_key(hypothesis), defaultdict(list)
        singles = np.zeros((len(facts), FACT_COUNTS), np.float32)
        pairs = np.zeros((len(facts), len(facts), PAIR_COUNTS), np.float32)
        for number, fact in enumerate(facts):
            uses = {tree: step for tree, step in self._uses.get(leaf_key(fact), {}).items() if tree != own}
            steps = list(uses.values())
            singles[number] = len(steps) - steps.count(SPARE), steps.count(SPARE), steps.count(FINAL)
            for tree, step in uses.items():
                if step != SPARE:
                    takers[tree].append((number, step))
        for taken in takers.values():
            for (first, one), (second, other) in combinations(taken, 2):
                pairs[first, second, int(one != other)] += 1
        return Counts(singles, pairs + pairs.transpose(1, 0, 2))
