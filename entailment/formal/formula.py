"""First-order formulas with comparable quantities. They are hashable, and compare by structure."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal


@dataclass(frozen=True)
class Variable:
    name: str


type Term = str | Variable
"""A string names one thing."""


@dataclass(frozen=True)
class Atom:
    """With no terms, a statement that is simply true or false."""

    predicate: str
    terms: tuple[Term, ...] = ()


@dataclass(frozen=True)
class Measure:
    """A number that belongs to some things, such as the weight of a parcel or the day on which it left."""

    name: str
    terms: tuple[Term, ...] = ()


type Quantity = Measure | Fraction


@dataclass(frozen=True)
class Comparison:
    left: Quantity
    operator: Literal["<", "<=", "=", ">=", ">"]
    right: Quantity


@dataclass(frozen=True)
class Not:
    body: "Formula"


@dataclass(frozen=True)
class And:
    parts: "tuple[Formula, ...]"


@dataclass(frozen=True)
class Or:
    parts: "tuple[Formula, ...]"


@dataclass(frozen=True)
class Implies:
    condition: "Formula"
    consequence: "Formula"


@dataclass(frozen=True)
class ForAll:
    variable: Variable
    body: "Formula"


@dataclass(frozen=True)
class Exists:
    variable: Variable
    body: "Formula"


type Formula = Atom | Comparison | Not | And | Or | Implies | ForAll | Exists


def denial(formula: Formula) -> Formula:
    return formula.body if isinstance(formula, Not) else Not(formula)
