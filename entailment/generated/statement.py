"""Statements over symbols, before any words are chosen, and what they mean as formulas.

A statement is a symbol or a tuple `(construct, argument, ...)`. A symbol's first letter gives its sort,
and `n1`, `n2`, ... stand for ascending amounts or dates, since only their order matters.
"""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any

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
    Variable,
)
from entailment.formal.solver import consistent

type Statement = str | tuple[Any, ...]

SORTS = {
    letter: sort
    for sort, letters in {
        "property": "ABCDEF",
        "kind": "KLMN",
        "clause": "PQRSU",
        "name": "abcd",
        "part": "ijkl",
        "place": "wxyz",
        "relation": "V",
        "comparative": "G",
        "amount": "W",
        "date": "T",
        "action": "Y",
        "value": "n",
    }.items()
    for letter in letters
}
OPERATORS: dict[str, Any] = {"exactly": "=", "over": ">", "under": "<", "atleast": ">=", "atmost": "<="}
COMPOUNDS = ("and", "and3", "or", "neither", "notboth")
X, Y, Z = Variable("x"), Variable("y"), Variable("z")


def read_statement(text: str) -> Statement:
    """From the notation `all(A, not(B))`."""
    stack: list[list[Statement]] = [[]]
    for token in re.findall(r"[\w']+\(?|\)", text):
        if token.endswith("("):
            stack.append([token[:-1]])
        else:
            finished = tuple(stack.pop()) if token == ")" else token
            stack[-1].append(finished)
    return stack[0][0]


def sort_of(symbol: str) -> str:
    return SORTS[symbol[0]]


def is_negated(statement: Statement) -> bool:
    return isinstance(statement, tuple) and statement[0] == "not"


def negated(statement: Statement) -> Statement:
    return statement[1] if is_negated(statement) else ("not", statement)


def pieces(statement: Statement) -> Iterator[Statement]:
    """The statement and everything within it."""
    yield statement
    if isinstance(statement, tuple):
        for argument in statement[1:]:
            yield from pieces(argument)


def symbols(statements: Sequence[Statement]) -> list[str]:
    return list(dict.fromkeys(one for whole in statements for one in pieces(whole) if isinstance(one, str)))


def substituted(statement: Statement, replacements: dict[str, Statement]) -> Statement:
    if isinstance(statement, str):
        return replacements.get(statement, statement)
    arguments = [substituted(argument, replacements) for argument in statement[1:]]
    return negated(arguments[0]) if is_negated(statement) else (statement[0], *arguments)


def meaning(statement: Statement, subject: Term = X) -> Formula:
    """A property is said of `subject`; a whole statement ignores it."""
    match statement:
        case str(symbol):
            return Atom(symbol, () if sort_of(symbol) == "clause" else (subject,))
        case ("not", body):
            return Not(meaning(body, subject))
        case ("and" | "and3" | "notboth" as construct, *parts):
            every = And(tuple(meaning(part, subject) for part in parts))
            return Not(every) if construct == "notboth" else every
        case ("or" | "neither" as construct, *parts):
            either = Or(tuple(meaning(part, subject) for part in parts))
            return Not(either) if construct == "neither" else either
        case ("if", condition, consequence):
            return Implies(meaning(condition), meaning(consequence))
        case ("iff", left, right):
            return And((meaning(("if", left, right)), meaning(("if", right, left))))
        case ("is", name, body):
            return meaning(body, name)
        case ("all", condition, consequence):
            return ForAll(X, Implies(meaning(condition), meaning(consequence)))
        case ("some", first, second):
            return Exists(X, And((meaning(first), meaning(second))))
        case ("may" | "must" as mode, action):
            return Atom(f"{mode} {action}", (subject,))
        case ("to", relation, name):
            return Atom(relation, (subject, name))
        case ("toa", relation, kind):
            return Exists(Y, And((Atom(relation, (subject, Y)), meaning(kind, Y))))
        case ("toevery", relation, kind):
            return ForAll(Y, Implies(meaning(kind, Y), Atom(relation, (subject, Y))))
        case ("mutual", relation):
            return _always(Atom(relation, (X, Y)), then=Atom(relation, (Y, X)))
        case ("implies", relation, other):
            return _always(Atom(relation, (X, Y)), then=Atom(other, (X, Y)))
        case ("in" | "partof" | "lives" as relation, whole):
            return Atom(relation, (subject, whole))
        case ("more", scale, name):
            return Comparison(Measure(scale, (subject,)), ">", Measure(scale, (name,)))
        case ("less", scale, name):
            return Comparison(Measure(scale, (subject,)), "<", Measure(scale, (name,)))
        case ("later" | "earlier" as order, event, other):
            first, second = Measure(event, (subject,)), Measure(other, (subject,))
            return Comparison(first, ">" if order == "later" else "<", second)
        case (construct, scale, value):
            return Comparison(Measure(scale, (subject,)), OPERATORS[construct], Fraction(int(value[1:])))
    raise ValueError(f"{statement!r} is not a statement")


def background(statements: Sequence[Statement]) -> list[Formula]:
    """What their words mean without saying, such as that a part of a part is a part."""
    axioms: dict[Formula, None] = {}
    for piece in (one for whole in statements for one in pieces(whole) if isinstance(one, tuple)):
        if (relation := piece[0]) in ("in", "partof"):
            there, onward, back = (Atom(relation, terms) for terms in [(X, Y), (Y, Z), (Y, X)])
            axioms[_always(there, onward, then=Atom(relation, (X, Z)))] = None
            axioms[_always(there, then=Not(back))] = None
        elif relation == "lives":
            axioms[_always(Atom("lives", (X, Y)), Atom("in", (Y, Z)), then=Atom("lives", (X, Z)))] = None
        elif relation == "must":
            axioms[meaning(("all", piece, ("may", piece[1])))] = None
    return list(axioms)


@lru_cache(maxsize=200_000)
def possible(statements: tuple[Statement, ...]) -> bool | None:
    """Whether they can all be true. None if the solver gives up."""
    return consistent([*map(meaning, statements), *background(statements)])


def verdict(premises: Sequence[Statement], conclusion: Statement) -> str | None:
    """None if the premises contradict each other, or the solver gives up."""
    answers = possible((*premises, conclusion)), possible((*premises, negated(conclusion)))
    verdicts: dict[object, str] = {(True, False): "valid", (False, True): "invalid", (True, True): "unknown"}
    return verdicts.get(answers)


def valid_if_inhabited(premises: tuple[Statement, ...], conclusion: Statement) -> bool:
    """People disagree on whether "all A are B" says that there are some A, so no label may rest on it."""
    subjects = [one[1] for one in premises if one[0] == "all"]
    if conclusion[0] != "some" or not subjects:
        return False
    return not possible((*premises, *(("some", one, one) for one in subjects), negated(conclusion)))


def idle_premises(premises: tuple[Statement, ...], conclusion: Statement) -> tuple[int, ...]:
    """The positions of the premises without any one of which the conclusion still follows."""
    without = (premises[:place] + premises[place + 1 :] for place in range(len(premises)))
    return tuple(
        place for place, rest in enumerate(without) if possible((*rest, negated(conclusion))) is False
    )


def _always(*conditions: Formula, then: Formula) -> Formula:
    body: Formula = ForAll(X, ForAll(Y, Implies(And(conditions), then)))
    return ForAll(Z, body) if len(conditions) > 1 else body
