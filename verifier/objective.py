"""Teaching the verifier from gold trees: each step and each whole tree, beside a damaged copy."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

import torch.nn.functional as F

from entailment.problem import Problem
from modeling.objective import Loss
from verifier.damage import damaged, denied_throughout
from verifier.model import Inference, Verifier, inferences_of

PADDED = 0.35
"""Share of the examples that get a premise which they do not need."""
MOST_LEAVES = 6
"""Of a tree that is shown whole. A larger one seldom needs every leaf."""


class Example(NamedTuple):
    tokens: list[int]
    valid: bool


@dataclass(frozen=True)
class VerifierFit:
    model: Verifier
    problems: Sequence[Problem]

    def samples(self, rng: Random) -> list[Example]:
        examples = []
        for problem in self.problems:
            leaves = {problem.gold.facts[leaf] for leaf in problem.gold.leaves[-1]}
            spare = [
                *(fact for fact in problem.facts if fact not in leaves),
                *rng.choice(self.problems).facts[:3],
            ]
            for valid in _inferences(problem):
                for inference, label in ((valid, True), (damaged(valid, spare, rng), False)):
                    premises = [*inference.premises, *rng.sample(spare, rng.random() < PADDED)]
                    shuffled = inference._replace(premises=tuple(rng.sample(premises, len(premises))))
                    examples.append(Example(self.model.encode(shuffled), label))
        return examples

    def tokens(self, sample: Example) -> int:
        return len(sample.tokens)

    def loss(self, samples: Sequence[Example]) -> Loss:
        logits = self.model.logits([sample.tokens for sample in samples])
        labels = logits.new_tensor([sample.valid for sample in samples])
        total = F.binary_cross_entropy_with_logits(logits, labels, reduction="sum")
        return Loss(total, {"verifier_loss": total.item(), "accuracy": ((logits > 0) == labels).sum().item()})


def _inferences(problem: Problem) -> list[Inference]:
    *steps, whole = inferences_of(problem.gold)
    shown_whole = len(steps) > 1 and len(whole.premises) <= MOST_LEAVES
    return [*steps, *filter(None, map(denied_throughout, steps)), *([whole] if shown_whole else [])]
