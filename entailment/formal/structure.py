"""Walks over formulas: what they mention, and copies with parts replaced."""

from collections.abc import Callable, Iterable, Iterator

from entailment.formal.formula import (
    And,
    Atom,
    Comparison,
    Exists,
    ForAll,
    Formula,
    Implies,
    Measure,
    Not,
    Or,
    Term,
)

type Leaf = Atom | Comparison


def all_of(parts: Iterable[Formula]) -> Formula:
    flat = [inner for part in parts for inner in conjuncts(part)]
    return flat[0] if len(flat) == 1 else And(tuple(flat))


def conjuncts(formula: Formula) -> tuple[Formula, ...]:
    return formula.parts if isinstance(formula, And) else (formula,)


def leaves(formula: Formula, positive: bool = True) -> Iterator[tuple[Leaf, bool]]:
    """Each atom and comparison, and whether it is asserted there, as against denied or assumed."""
    match formula:
        case Not(body):
            yield from leaves(body, not positive)
        case And(parts) | Or(parts):
            for part in parts:
                yield from leaves(part, positive)
        case Implies(condition, consequence):
            yield from leaves(condition, not positive)
            yield from leaves(consequence, positive)
        case ForAll(_, body) | Exists(_, body):
            yield from leaves(body, positive)
        case _:
            yield formula, positive


def applications(formula: Formula) -> Iterator[tuple[str, tuple[Term, ...]]]:
    """Each predicate and measure, with its terms."""
    for leaf, _ in leaves(formula):
        if isinstance(leaf, Atom):
            yield leaf.predicate, leaf.terms
        else:
            sides = (leaf.left, leaf.right)
            yield from ((side.name, side.terms) for side in sides if isinstance(side, Measure))


def has_negation(formula: Formula) -> bool:
    match formula:
        case And(parts) | Or(parts):
            return any(map(has_negation, parts))
        case Implies(condition, consequence):
            return has_negation(condition) or has_negation(consequence)
        case ForAll(_, body) | Exists(_, body):
            return has_negation(body)
    return isinstance(formula, Not)


def rewritten(formula: Formula, change: Callable[[Leaf], Formula]) -> Formula:
    match formula:
        case Not(body):
            return Not(rewritten(body, change))
        case And(parts) | Or(parts):
            return type(formula)(tuple(rewritten(part, change) for part in parts))
        case Implies(condition, consequence):
            return Implies(rewritten(condition, change), rewritten(consequence, change))
        case ForAll(variable, body) | Exists(variable, body):
            return type(formula)(variable, rewritten(body, change))
        case _:
            return change(formula)


def renamed(formula: Formula, rename: Callable[[str], str]) -> Formula:
    """With each predicate and measure under another name."""

    def change(leaf: Leaf) -> Formula:
        if isinstance(leaf, Atom):
            return Atom(rename(leaf.predicate), leaf.terms)
        left, right = (
            Measure(rename(side.name), side.terms) if isinstance(side, Measure) else side
            for side in (leaf.left, leaf.right)
        )
        return Comparison(left, leaf.operator, right)

    return rewritten(formula, change)
