"""A state of the search: deductions from the facts up, and abductions from the hypothesis down."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from entailment.state import Action, State
from entailment.tree import Step, Tree


class Kind(IntEnum):
    DEDUCE = 0
    FINISH = 1
    """The premises give the target."""
    ABDUCE = 2
    """The one premise and a sentence that is yet to be proved give the target."""


class Move(NamedTuple):
    premises: tuple[int, ...]
    kind: Kind

    @classmethod
    def of(cls, action: Action) -> "Move":
        return cls(action.premises, Kind.FINISH if action.final else Kind.DEDUCE)


class Abduction(NamedTuple):
    known: int
    missing: str


@dataclass(frozen=True)
class Branch:
    state: State
    abductions: tuple[Abduction, ...] = ()
    closing: tuple[int, ...] = ()
    """The premises that give the target, once the branch is complete."""

    @property
    def target(self) -> str:
        return self.abductions[-1].missing if self.abductions else self.state.hypothesis

    @cached_property
    def open(self) -> tuple[int, ...]:
        """The sentences that nothing has consumed. There is always one."""
        return tuple(sorted(self.state.unused - {abduction.known for abduction in self.abductions}))

    @cached_property
    def identity(self) -> Hashable:
        """Equal for branches that took the same steps in another order."""
        text = self.state.sentences
        steps = frozenset((frozenset(text[p] for p in s.premises), s.conclusion) for s in self.state.steps)
        abductions = tuple((text[known], missing) for known, missing in self.abductions)
        return steps, abductions, frozenset(text[premise] for premise in self.closing)

    def allows(self, move: Move) -> bool:
        premises, waiting = set(move.premises), set(self.open)
        if move.kind is Kind.ABDUCE:
            return len(move.premises) == 1 and premises <= waiting and len(waiting) > 2
        if move.kind is Kind.FINISH and self.state.exhaustive:
            return waiting <= premises <= set(range(len(self.state.sentences)))
        return bool(premises & waiting) and self.state.allows(Action(move.premises, move.kind is Kind.FINISH))

    def last_resort(self) -> Move:
        """A finish that is always allowed."""
        return Move(self.open if self.state.exhaustive else self.open[-1:], Kind.FINISH)

    def after(self, move: Move, text: str = "") -> "Branch":
        """`text` is a deduction's conclusion, or an abduction's missing premise."""
        if move.kind is Kind.DEDUCE:
            return replace(self, state=self.state.after(Action(move.premises, False), text))
        if move.kind is Kind.ABDUCE:
            return replace(self, abductions=(*self.abductions, Abduction(move.premises[0], text)))
        return replace(self, closing=move.premises)

    def tree(self) -> Tree:
        """The tree of a complete branch. Each abduction, read backwards, is an ordinary step."""
        state, premises = self.state, self.closing
        for known, missing in reversed(self.abductions):
            state, premises = state.after(Action(premises, False), missing), (known, len(state.sentences))
        return state.after(Action(premises, True)).tree.pruned()

    @cached_property
    def shown(self) -> tuple[int, ...]:
        """What the controller reads: facts before conclusions, each in an order that their text decides."""
        text, facts = self.state.sentences, len(self.state.facts)
        return tuple(sorted(self.closing or self.open, key=lambda number: (number >= facts, text[number])))

    def view(self, shown: Sequence[int]) -> State:
        """The target and these sentences alone, without the way in which they were reached."""
        text, facts = self.state.sentences, len(self.state.facts)
        return State(
            self.target,
            tuple(text[number] for number in shown if number < facts),
            self.state.exhaustive,
            tuple(Step((), text[number]) for number in shown if number >= facts),
            done=bool(self.closing),
        )
