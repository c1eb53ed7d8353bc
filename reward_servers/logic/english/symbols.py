"""Predicates and names. To the solver they are strings; each also remembers the English that it came from."""

import operator
from dataclasses import dataclass, replace
from enum import Enum, auto
from fractions import Fraction
from typing import Literal, Self

from entailment.formal.formula import Formula
from reward_servers.logic.english.lexicon import inflected

type Words = tuple[str, ...]
type Operator = Literal["<", "<=", "=", ">=", ">"]

TESTS = {"<": operator.lt, "<=": operator.le, "=": operator.eq, ">=": operator.ge, ">": operator.gt}
SLOT = "_"
"""Stands among a predicate's words for each term after the subject."""


class Unread(Exception):
    """The words fit no construction that can be read safely."""


@dataclass(frozen=True)
class Verb:
    lemma: str = "be"
    tense: Literal["", "did", "will", "has", "had"] = ""
    modal: str = ""

    def __str__(self) -> str:
        if self.lemma == "be" and not self.modal and self.tense in ("", "did"):
            return "was" if self.tense else ""
        if self.modal or self.tense:
            form = inflected(self.lemma, "VBN")[0] if self.tense in ("has", "had") else self.lemma
            return " ".join(filter(None, (self.modal, self.tense, form)))
        return inflected(self.lemma, "VBZ")[0]


BE = Verb()


class Role(Enum):
    NOUN = auto()
    PROPERTY = auto()
    MEASURE = auto()
    TIME = auto()
    STATEMENT = auto()


class Predicate(str):
    verb: Verb
    key: Words
    """The normalised words after the verb."""
    surface: Words
    """The same, as they would be written of one thing."""
    role: Role
    loose: bool
    """Whether its words hold logic of their own, which was not read."""

    def __new__(
        cls, verb: Verb, key: Words, surface: Words = (), role: Role = Role.PROPERTY, loose: bool = False
    ) -> Self:
        text = " ".join((str(verb), *key)).strip()
        self = super().__new__(cls, f"time of: {text or 'event'}" if role is Role.TIME else text)
        self.verb, self.key, self.surface, self.role, self.loose = verb, key, surface or key, role, loose
        return self

    def in_tense(self, tense: Literal["", "did"]) -> "Predicate":
        return Predicate(replace(self.verb, tense=tense), self.key, self.surface, self.role, self.loose)


class Name(str):
    surface: Words
    plural: bool
    presupposed: tuple[Formula, ...] = ()
    """What the name itself says: the red car is a car, and red."""

    def __new__(cls, key: Words, surface: Words, plural: bool = False) -> Self:
        self = super().__new__(cls, " ".join(key))
        self.surface, self.plural = surface, plural
        return self


class Range(str):
    """A phrase such as "at least 5 kg" or "before 2 June 2025", which counts as one word."""

    bounds: tuple[tuple[Operator, Fraction], ...]
    unit: str
    is_time: bool

    def __new__(
        cls, text: str, bounds: tuple[tuple[Operator, Fraction], ...], unit: str, is_time: bool = False
    ) -> Self:
        self = super().__new__(cls, text)
        self.bounds, self.unit, self.is_time = bounds, unit, is_time
        return self

    @property
    def value(self) -> Fraction | None:
        """None for a limit."""
        (sign, value), *others = self.bounds
        return value if sign == "=" and not others else None

    def admits(self, value: Fraction) -> bool:
        return all(TESTS[sign](value, bound) for sign, bound in self.bounds)

    @property
    def key(self) -> str:
        """Equal for two spellings of one range. A bare number may be a label, and 3.10 is then not 3.1."""
        if not self.unit and self.replace(".", "").isdigit():
            return str(self)
        bounds = (f"{sign.strip('=') and sign}{value}" for sign, value in self.bounds)
        return " ".join((*bounds, self.unit)).strip()


PERSON = Predicate(BE, ("person",), ("a", "person"), Role.NOUN)
