"""A hypothesis to explain, with its facts and its gold tree."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

from entailment.notation import proof_of
from entailment.state import State
from entailment.tree import Tree


@dataclass(frozen=True)
class Problem:
    id: str
    hypothesis: str
    facts: tuple[str, ...]
    """Distinct: a sentence that the data gives twice is offered once."""
    labels: tuple[str, ...]
    """Each fact's name in proof notation."""
    exhaustive: bool
    gold: Tree
    """Its facts begin with `facts`. In Task 3, the gold leaves that retrieval missed follow them.
    It has no steps if the data gives no proof."""

    @property
    def has_tree(self) -> bool:
        return bool(self.gold.steps)

    @property
    def start(self) -> State:
        return State(self.hypothesis, self.facts, self.exhaustive)

    def shuffled(self, rng: Random) -> "Problem":
        """The same problem with its facts in another order."""
        return self.with_facts(rng.sample(range(len(self.facts)), len(self.facts)))

    def thinned(self, rng: Random) -> "Problem":
        """The same problem with any number of its distractors, from none to all."""
        used = {premise for step in self.gold.steps for premise in step.premises}
        spare = [fact for fact in range(len(self.facts)) if fact not in used]
        dropped = rng.sample(spare, rng.randint(0, min(len(spare), len(self.facts) - 1)))
        return self.with_facts([fact for fact in range(len(self.facts)) if fact not in dropped])

    def with_facts(self, numbers: Sequence[int]) -> "Problem":
        """The problem that offers just these of `gold.facts`. One that it did not offer has no label."""
        used = {premise for step in self.gold.steps for premise in step.premises}
        missed = [fact for fact in range(len(self.gold.facts)) if fact in used and fact not in numbers]
        gold = self.gold.over([self.gold.facts[number] for number in (*numbers, *missed)])
        labels = tuple(self.labels[number] if number < len(self.labels) else "" for number in numbers)
        return replace(self, facts=gold.facts[: len(numbers)], labels=labels, gold=gold)

    def proof(self, tree: Tree) -> str:
        """A tree over this problem's facts in EntailmentBank's notation."""
        return proof_of(tree, self.labels)
