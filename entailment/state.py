"""The one state type and transition function behind warm start, rollout, learning and search."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from entailment.tree import Step, Tree

MAX_DEPTH = 20


class Action(NamedTuple):
    premises: tuple[int, ...]
    """Distinct and ascending."""
    final: bool


@dataclass(frozen=True)
class State:
    """Everything that the policy may see. No gold tree is reachable from here."""

    hypothesis: str
    facts: tuple[str, ...]
    exhaustive: bool
    """Whether the tree must use every fact, as in Task 1."""
    steps: tuple[Step, ...] = ()
    done: bool = False

    @cached_property
    def start(self) -> "State":
        return State(self.hypothesis, self.facts, self.exhaustive)

    @cached_property
    def tree(self) -> Tree:
        return Tree(self.facts, self.steps)

    @cached_property
    def sentences(self) -> tuple[str, ...]:
        return self.tree.sentences

    @cached_property
    def unused(self) -> frozenset[int]:
        return frozenset(range(len(self.sentences))).difference(*(step.premises for step in self.steps))

    @property
    def must_finish(self) -> bool:
        return len(self.steps) + 1 >= MAX_DEPTH

    def allows(self, action: Action) -> bool:
        """Used sentences stay selectable, since gold trees reuse them, but a step must consume a new one."""
        premises = set(action.premises)
        if self.done or list(action.premises) != sorted(premises & set(range(len(self.sentences)))):
            return False
        if action.final and self.exhaustive:
            return self.unused <= premises
        return bool(self.unused & premises) and (action.final or not self.must_finish)

    def after(self, action: Action, conclusion: str = "") -> "State":
        """The next state. A final step concludes the hypothesis, whatever `conclusion` says."""
        step = Step(action.premises, self.hypothesis if action.final else conclusion)
        return replace(self, steps=(*self.steps, step), done=action.final)
