"""Small changes to a valid step. Only the solver can say whether a change has spoiled it."""

from collections.abc import Iterator
from functools import lru_cache

from entailment.generated.statement import (
    OPERATORS,
    Statement,
    is_negated,
    negated,
    sort_of,
    substituted,
    symbols,
)

type Step = tuple[Statement, ...]
"""The premises, and then the conclusion."""

NEGATABLE = {"may", "must", "to", "toa", "in", "lives", "partof", "more", "less", "later", "earlier"}
LITERAL_SORTS = ("property", "kind", "clause")
RENAMINGS = {"name": "other name", "place": "other name", "part": "other name"}
EXCHANGES = {
    "quantifier changed": [("all", "some"), ("toa", "toevery")],
    "and/or swapped": [("and", "or"), ("neither", "notboth")],
    "permission changed": [("may", "must")],
    "comparison reversed": [("more", "less"), ("later", "earlier"), ("over", "under"), ("atleast", "atmost")],
    "bound changed": [("atleast", "over"), ("atmost", "under")],
}


@lru_cache(maxsize=4096)
def near_misses(step: Step) -> dict[str, list[Step]]:
    """By the kind of change."""
    found: dict[str, list[Step]] = {}
    for change, changed in _changed_steps(step):
        if changed[-1] not in changed[:-1]:
            found.setdefault(change, []).append(changed)
    return found


def is_literal(statement: Statement) -> bool:
    if isinstance(statement, str):
        return sort_of(statement) in LITERAL_SORTS
    return statement[0] in NEGATABLE or is_negated(statement)


def opposite(statement: Statement) -> Statement | None:
    """Its denial, in a shape that can be worded."""
    match statement:
        case ("is", name, body):
            denied = opposite(body)
            return denied and ("is", name, denied)
        case ("all" | "some" as quantifier, subject, body) if is_literal(body):
            return ("some" if quantifier == "all" else "all", subject, negated(body))
    return negated(statement) if is_literal(statement) else None


def edits(statement: Statement) -> Iterator[tuple[str, Statement]]:
    """Each single change to one statement."""
    if is_literal(statement):
        yield "negation lost" if is_negated(statement) else "negation added", negated(statement)
    if isinstance(statement, str):
        if sort_of(statement) != "value":
            if sort_of(statement) != "amount":
                yield RENAMINGS.get(sort_of(statement), "link skipped"), f"{statement}'"
        else:
            for shift in (-2, -1, 1, 2):
                yield "wrong side", f"n{int(statement[1:]) + shift}"
        return
    construct, *arguments = statement
    for change, pairs in EXCHANGES.items():
        for pair in pairs:
            if construct in pair:
                yield change, (pair[1 - pair.index(construct)], *arguments)
    match statement:
        case ("all" | "if" | "implies", condition, consequence):
            yield "rule reversed", (construct, consequence, condition)
            if is_literal(condition) and is_literal(consequence):
                yield "rule inverted", (construct, negated(condition), negated(consequence))
        case ("is", name, ("to" | "more" | "less" | "in" | "partof", *rest, other) as body):
            yield "arguments swapped", ("is", other, (body[0], *rest, name))
        case ("later" | "earlier", event, other):
            yield "arguments swapped", (construct, other, event)
        case ("and", first, second):
            yield from (("condition missing", part) for part in (first, second))
    for position, argument in enumerate(arguments, 1):
        for change, edited in edits(argument):
            if not (construct == "not" and change.startswith("negation")):
                yield change, (*statement[:position], edited, *statement[position + 1 :])


def _changed_steps(step: Step) -> Iterator[tuple[str, Step]]:
    *premises, conclusion = step
    for position, statement in enumerate(step):
        for change, edited in edits(statement):
            yield change, (*step[:position], edited, *step[position + 1 :])
        if statement[0] == "all" and is_literal(statement[1]) and position < len(premises):
            stricter = ("all", ("and", statement[1], "F"), statement[2])
            yield "condition missing", (*step[:position], stricter, *step[position + 1 :])
    if len(premises) > 1:
        for position in range(len(premises)):
            yield "premise lost", (*step[:position], *step[position + 1 :])
    if {"n2", "n3"} <= set(symbols(step)) and any(one in str(step) for one in OPERATORS):
        yield "wrong side", tuple(substituted(one, {"n2": "n3", "n3": "n2"}) for one in step)
    if len(premises) == 2 and premises[1][0] in ("all", "if") and premises[0][0] != "if":
        fact, rule = premises
        tollens = _holds(fact, negated(rule[2]))
        if fact[0] == "all":
            yield "undistributed middle", (("all", fact[1], rule[2]), rule, ("all", fact[1], rule[1]))
        elif not tollens:
            yield "consequent affirmed", (conclusion, rule, fact)
        if (denied := opposite(fact)) and (also := opposite(conclusion)):
            yield "consequent affirmed" if tollens else "antecedent denied", (denied, rule, also)


def _holds(fact: Statement, body: Statement) -> bool:
    return fact == body or (isinstance(fact, tuple) and fact[-1] == body)
