"""A hypothesis to explain, with its facts and its gold tree."""

from dataclasses import dataclass, replace
from random import Random

from entailment.notation import WrittenStep, write_proof
from entailment.state import State
from entailment.tree import Step, Tree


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
    """Its facts begin with `facts`. In Task 3, the gold leaves that retrieval missed follow them."""

    @property
    def start(self) -> State:
        return State(self.hypothesis, self.facts, self.exhaustive)

    def shuffled(self, rng: Random) -> "Problem":
        """The same problem with its facts in another order."""
        order = rng.sample(range(len(self.facts)), len(self.facts))
        moved = {old: new for new, old in enumerate(order)}
        facts, labels = (tuple(column[old] for old in order) for column in (self.facts, self.labels))
        steps = [
            Step(tuple(sorted(moved.get(p, p) for p in s.premises)), s.conclusion) for s in self.gold.steps
        ]
        gold = Tree(facts + self.gold.facts[len(facts) :], tuple(steps))
        return replace(self, facts=facts, labels=labels, gold=gold)

    def proof(self, tree: Tree) -> str:
        """A tree over this problem's facts in EntailmentBank's notation, less any unconnected steps."""
        *inner, root = tree.pruned().steps
        names = [*self.labels, *(f"int{i + 1}" for i in range(len(inner))), "hypothesis"]
        return write_proof(
            WrittenStep(tuple(names[premise] for premise in step.premises), name, step.conclusion)
            for name, step in zip(names[len(self.labels) :], (*inner, root), strict=True)
        )
