"""What follows from some formulas, decided by Z3."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import cache

import z3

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

EFFORT = 300_000
"""Z3's count of its own operations for one question. Unlike a timeout, it is the same on every machine."""
TOTAL_EFFORT = 1_000_000
"""The same for all questions about one theory. Once it is spent, Z3 is taken to give up on the rest."""
DEPTH = 40.0
"""How many rules in a row Z3 applies before it turns to its slower search for a model."""

_lock = threading.Lock()  # one Z3 context serves the process, and it is not thread-safe


def consistent(formulas: Sequence[Formula]) -> bool | None:
    """Whether they can all be true. None if Z3 gives up, as it may where quantifiers alternate."""
    with theory((), formulas) as solver:
        return solver.consistent(())


class Theory:
    """Formulas that Z3 has read once, for many questions about which of them can be true together."""

    def __init__(self, solver: z3.Solver, count: int) -> None:
        self._solver = solver
        self._switches = [_switch(position) for position in range(count)]
        self._first_effort = 0
        self._unaudited = 0
        self._is_spent = False

    def consistent(self, positions: Iterable[int]) -> bool | None:
        if self._is_spent:
            return None
        switches = [self._switches[position].ast for position in positions]
        # Solver.check would spend longer on checking the sorts of its arguments than on the question.
        array = (z3.Ast * len(switches))(*switches)
        result = z3.Z3_solver_check_assumptions(
            self._solver.ctx.ref(), self._solver.solver, len(array), array
        )
        self._unaudited += 1
        if result == z3.Z3_L_UNDEF or self._unaudited == 8:  # Reading the count costs as much as a question.
            self._audit()
        return None if result == z3.Z3_L_UNDEF else result == z3.Z3_L_TRUE

    def _audit(self) -> None:
        effort = self._solver.statistics().get_key_value("rlimit count")
        self._first_effort = self._first_effort or effort
        self._is_spent, self._unaudited = effort - self._first_effort > TOTAL_EFFORT, 0

    def conflict(self, positions: Sequence[int], given: Sequence[int] = ()) -> list[int] | None:
        """Some of `positions` that cannot be true along with `given`, none of which can be spared."""
        if self.consistent([*positions, *given]) is not False:
            return None
        return self.shrunk(positions, given)

    def shrunk(self, positions: Sequence[int], given: Sequence[int] = ()) -> list[int]:
        """A conflict without the members that it can spare. The earlier ones are let go first.

        Z3's own cores are not used, because they depend on what it was asked before.
        """
        kept, blocks = list(positions), _halves(positions)
        while blocks:
            block = blocks.pop()
            rest = [position for position in kept if position not in block]
            if self.consistent([*rest, *given]) is False:
                kept = rest
            elif len(block) > 1:
                blocks += _halves(block)
        return kept


def _halves(positions: Sequence[int]) -> list[Sequence[int]]:
    """The first comes last, to be popped first. A few are tried one by one, which takes fewer questions."""
    size = 1 if len(positions) <= 4 else (len(positions) + 1) // 2
    return [positions[start : start + size] for start in range(0, len(positions), size)][::-1]


@contextmanager
def theory(formulas: Sequence[Formula], background: Sequence[Formula] = ()) -> Iterator[Theory]:
    """The background holds in every question. Ask the solver nothing else until the block ends."""
    text = _Script().of(background, formulas)
    with _lock:
        solver = _solver()
        solver.push()
        try:
            solver.add(z3.parse_smt2_string(text))
            yield Theory(solver, len(formulas))
        finally:
            solver.pop()


@cache
def _switch(position: int) -> z3.BoolRef:
    return z3.Bool(f"on{position}")


@cache
def _solver() -> z3.Solver:
    solver = z3.SimpleSolver()
    solver.set("qi.eager_threshold", DEPTH, "qi.lazy_threshold", DEPTH, rlimit=EFFORT, ctrl_c=False)
    return solver


class _Script:
    """Formulas in SMT-LIB, which Z3 parses far faster than it builds terms through Python.

    Every symbol is a number of our own, so no text of a user's reaches the parser.
    """

    def __init__(self) -> None:
        self._symbols: dict[tuple[str, int, str], str] = {}
        self._variables: dict[Variable, str] = {}

    def of(self, formulas: Sequence[Formula], switched: Sequence[Formula] = ()) -> str:
        claims = [f"(assert {self._formula(formula)})" for formula in formulas]
        claims += [
            f"(declare-const on{position} Bool)(assert (=> on{position} {self._formula(formula)}))"
            for position, formula in enumerate(switched)
        ]
        declarations = [
            f"(declare-fun {symbol} ({' Thing' * arity}) {sort})"
            for (_, arity, sort), symbol in self._symbols.items()
        ]
        return "".join(["(declare-sort Thing 0)", *declarations, *claims])

    def _formula(self, formula: Formula) -> str:
        match formula:
            case Atom(predicate, terms):
                return self._applied(predicate, terms, "Bool")
            case Comparison(left, operator, right):
                return f"({operator} {self._quantity(left)} {self._quantity(right)})"
            case Not(body):
                return f"(not {self._formula(body)})"
            case And(parts):
                return f"(and true {' '.join(map(self._formula, parts))})"
            case Or(parts):
                return f"(or false {' '.join(map(self._formula, parts))})"
            case Implies(condition, consequence):
                return f"(=> {self._formula(condition)} {self._formula(consequence)})"
            case ForAll(variable, body):
                return f"(forall (({self._term(variable)} Thing)) {self._formula(body)})"
            case Exists(variable, body):
                return f"(exists (({self._term(variable)} Thing)) {self._formula(body)})"

    def _quantity(self, quantity: Quantity) -> str:
        if isinstance(quantity, Measure):
            return self._applied(quantity.name, quantity.terms, "Real")
        top, bottom = Fraction(quantity).as_integer_ratio()
        return f"({'-' if top < 0 else '+'} (/ {abs(top)}.0 {bottom}.0))"

    def _term(self, term: Term) -> str:
        if isinstance(term, Variable):
            return self._variables.setdefault(term, f"v{len(self._variables)}")
        return self._applied(term, (), "Thing")

    def _applied(self, name: str, terms: Sequence[Term], sort: str) -> str:
        symbol = self._symbols.setdefault((name, len(terms), sort), f"s{len(self._symbols)}")
        return f"({symbol} {' '.join(map(self._term, terms))})" if terms else symbol
