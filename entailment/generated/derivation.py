"""Proofs over symbols, grown backwards from their conclusion by the forms of inference."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from random import Random

from entailment.generated.forms import Form, forms
from entailment.generated.near_misses import Step, is_literal, opposite
from entailment.generated.statement import (
    Statement,
    is_negated,
    negated,
    pieces,
    sort_of,
    substituted,
    symbols,
)

FLIPPED = 0.15
"""The share of new properties and clauses that are negated."""


@dataclass
class Derivation:
    steps: list[Step] = field(default_factory=list)
    """The root comes first, and every other step after the one that uses it."""
    forms: list[str] = field(default_factory=list)
    depths: dict[Statement, int] = field(default_factory=dict)
    """For each statement, the number of steps between it and the root."""

    @property
    def root(self) -> Statement:
        return self.steps[0][-1]

    @property
    def leaves(self) -> list[Statement]:
        concluded = {step[-1] for step in self.steps}
        return [statement for statement in self.depths if statement not in concluded]

    def add(self, form: Form, step: Step) -> None:
        depth = self.depths.setdefault(step[-1], 0)
        self.depths |= dict.fromkeys(step[:-1], depth + 1)
        self.steps.append(step)
        self.forms.append(form.name)


def derive(depth: int, branches: int, negative: bool, split: str, rng: Random) -> Derivation | None:
    """A chain of `depth` steps, and up to `branches` more beside it. None after a dead end.

    The root has a denial that can be worded, and holds a negation if `negative`.
    """
    derivation, numbers = Derivation(), itertools.count(1)
    for form in sorted(_joining_forms(split), key=lambda form: rng.expovariate(form.weight)):
        step = _instance(form, {}, numbers, rng)
        if opposite(step[-1]) and any(map(is_negated, pieces(step[-1]))) == negative:
            derivation.add(form, step)
            break
    else:
        return None
    for level in range(1, depth):
        goals = [leaf for leaf in derivation.leaves if derivation.depths[leaf] == level]
        if not _extend(derivation, goals, split, numbers, rng):
            return None
    for _ in range(branches):
        goals = [leaf for leaf in derivation.leaves if derivation.depths[leaf] < depth]
        _extend(derivation, goals, split, numbers, rng)
    return derivation


def _extend(
    derivation: Derivation, goals: list[Statement], split: str, numbers: Iterator[int], rng: Random
) -> bool:
    # A problem has one scale of values, so only one of its steps brings in amounts or dates.
    measured = _has_values(tuple(derivation.depths))
    # A form loses weight each time it is used, or long chains of one form would prevail.
    options = [(goal, form) for goal in goals for form in _joining_forms(split)]
    options.sort(
        key=lambda pair: rng.expovariate(pair[1].weight / (1 + 9 * derivation.forms.count(pair[1].name)))
    )
    for goal, form in options:
        binding: dict[str, Statement] = {}
        if _match(form.step[-1], goal, binding) and not (measured and _has_values(form.step)):
            step = _instance(form, binding, numbers, rng)
            if not any(premise in derivation.depths for premise in step[:-1]):
                derivation.add(form, step)
                return True
    return False


def _match(pattern: Statement, goal: Statement, binding: dict[str, Statement]) -> bool:
    if isinstance(pattern, tuple):
        alike = isinstance(goal, tuple) and goal[0] == pattern[0]
        return alike and all(
            _match(one, other, binding) for one, other in zip(pattern[1:], goal[1:], strict=True)
        )
    core = goal[1] if is_negated(goal) else goal
    match sort_of(pattern):
        case "property":
            fits = is_literal(core)
        case "clause":
            fits = isinstance(core, str)
        case "place" | "part":  # The letter gives the size, and a thing lies only within a larger one.
            fits = goal[0] == pattern[0]
        case sort:
            fits = isinstance(goal, str) and sort_of(goal) == sort
    return fits and binding.setdefault(pattern, goal) == goal


def _instance(form: Form, binding: dict[str, Statement], numbers: Iterator[int], rng: Random) -> Step:
    for symbol in symbols(form.step):
        if symbol not in binding and sort_of(symbol) != "value":
            fresh = f"{symbol[0]}{next(numbers)}"
            flipped = sort_of(symbol) in ("property", "clause") and rng.random() < FLIPPED
            binding[symbol] = negated(fresh) if flipped else fresh
    return tuple(substituted(statement, binding) for statement in form.step)


def _has_values(statements: Step) -> bool:
    return any(sort_of(symbol) == "value" for symbol in symbols(statements))


@cache
def _joining_forms(split: str) -> list[Form]:
    """A step of an entailment tree has at least two premises."""
    return [form for form in forms(split) if len(form.step) > 2]
