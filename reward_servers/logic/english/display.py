"""A formula as one short line for the user's trace."""

from fractions import Fraction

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
    Quantity,
    Term,
    Variable,
)
from reward_servers.logic.english import dates
from reward_servers.logic.english.symbols import SLOT, Predicate, Role

_SIGNS = {"<=": "≤", ">=": "≥"}


def shown(formula: Formula) -> str:
    match formula:
        case Atom(predicate, terms):
            return _applied(predicate, terms)
        case Comparison(left, operator, right):
            return f"{_quantity(left, left)} {_SIGNS.get(operator, operator)} {_quantity(right, left)}"
        case Not(body):
            return f"not {_grouped(body)}" if not isinstance(body, Comparison) else f"not ({shown(body)})"
        case And(parts):
            return " and ".join(map(_grouped, parts)) or "true"
        case Or(parts):
            return " or ".join(map(_grouped, parts))
        case Implies(And(()), consequence):
            return shown(consequence)
        case Implies(condition, consequence):
            sides = (condition, consequence)
            return " → ".join(shown(side) if isinstance(side, And | Or) else _grouped(side) for side in sides)
        case ForAll(variable, body):
            return f"every {variable.name}: {shown(body)}"
        case Exists(variable, body):
            return f"some {variable.name}: {shown(body)}"


def _grouped(formula: Formula) -> str:
    return shown(formula) if isinstance(formula, Atom | Comparison | Not) else f"({shown(formula)})"


def _applied(name: str, terms: tuple[Term, ...]) -> str:
    label = name.removesuffix(f" {SLOT}").removesuffix(" #")
    listed = ", ".join(term.name if isinstance(term, Variable) else term for term in terms)
    return f"{label}({listed})" if terms else label


def _quantity(quantity: Quantity, against: Quantity) -> str:
    if isinstance(quantity, Measure):
        return _applied(quantity.name, quantity.terms)
    name = against.name if isinstance(against, Measure) else ""
    if isinstance(name, Predicate) and name.role is Role.TIME:
        return dates.shown(quantity, name.surface[0])
    return f"{float(Fraction(quantity)):.12g}"
