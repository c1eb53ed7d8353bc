"""Entailment trees. Sentences are numbered: the facts first, then each step's conclusion."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True)
class Step:
    premises: tuple[int, ...]
    """Distinct and ascending, so that one set of premises has one spelling."""
    conclusion: str


@dataclass(frozen=True)
class Tree:
    """Steps over facts, the last of which concludes the hypothesis. A sentence may be used twice."""

    facts: tuple[str, ...]
    steps: tuple[Step, ...]

    @property
    def sentences(self) -> tuple[str, ...]:
        return self.facts + tuple(step.conclusion for step in self.steps)

    @cached_property
    def leaves(self) -> tuple[frozenset[int], ...]:
        """For each sentence, the facts that it rests on."""
        leaves = [frozenset({fact}) for fact in range(len(self.facts))]
        for step in self.steps:
            leaves.append(frozenset().union(*(leaves[premise] for premise in step.premises)))
        return tuple(leaves)

    @cached_property
    def connected(self) -> tuple[bool, ...]:
        """For each step, whether the last one depends on it."""
        needed = {len(self.facts) + len(self.steps) - 1}
        for sentence, step in reversed(list(enumerate(self.steps, len(self.facts)))):
            if sentence in needed:
                needed.update(step.premises)
        return tuple(len(self.facts) + index in needed for index in range(len(self.steps)))

    @property
    def is_sound(self) -> bool:
        """Whether there are steps, and each has premises that come before it."""
        numbered = enumerate(self.steps, len(self.facts))
        return bool(self.steps) and all(
            s.premises and min(s.premises) >= 0 and max(s.premises) < n for n, s in numbered
        )

    def parents(self, index: int) -> list[int]:
        """The steps that use the conclusion of step `index`."""
        return [i for i, step in enumerate(self.steps) if len(self.facts) + index in step.premises]

    def over(self, facts: Sequence[str]) -> "Tree":
        """The same steps over another list of distinct facts, which holds all those that they use."""

        def moved(number: int) -> int:
            shift = len(facts) - len(self.facts)
            return facts.index(self.facts[number]) if number < len(self.facts) else number + shift

        steps = (Step(tuple(sorted(map(moved, step.premises))), step.conclusion) for step in self.steps)
        return Tree(tuple(facts), tuple(steps))

    def pruned(self) -> "Tree":
        """Without the steps that lead nowhere."""
        numbers = {fact: fact for fact in range(len(self.facts))}
        steps = []
        for index, step in enumerate(self.steps):
            if self.connected[index]:
                steps.append(Step(tuple(numbers[premise] for premise in step.premises), step.conclusion))
                numbers[len(self.facts) + index] = len(numbers)
        return Tree(self.facts, tuple(steps))


def wording(sentence: str) -> str:
    """What is left of a sentence when case, spacing and punctuation are ignored."""
    return " ".join(re.findall(r"\w+", sentence.casefold()))
