from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st

from entailment.formal.formula import Atom, Comparison, Implies, Measure, Not
from entailment.formal.grounding import Rule, grounded
from entailment.formal.solver import consistent, theory

RULES = [
    Rule("north", "north", "north"),
    Rule("south", "south", "south"),
    Rule("north", None, "north", is_reversed=True, is_denied=True),
    Rule("north", None, "south", is_reversed=True),
    Rule("south", None, "north", is_reversed=True),
]
atoms = st.builds(Atom, st.sampled_from(["north", "south"]), st.permutations("abcd").map(lambda p: (*p[:2],)))


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.lists(atoms, min_size=2, max_size=5), atoms)
def test_the_instances_of_rules_say_what_the_rules_say(facts, claim):
    formulas = [*facts, Not(claim)]
    whole = [rule.quantified() for rule in RULES]
    assert consistent([*formulas, *grounded(RULES, formulas)]) is consistent([*formulas, *whole])


def test_a_conflict_keeps_only_what_it_needs():
    p, q = Atom("p"), Atom("q")
    formulas = [*(Atom(f"idle {number}") for number in range(9)), p, Atom("r"), Implies(p, q), Not(q)]
    with theory(formulas) as solver:
        assert solver.conflict(range(13)) == [9, 11, 12]
        assert solver.conflict(range(12)) is None


def test_numbers_are_exact_and_names_are_no_syntax():
    size = Measure("(assert false)", ("a b",))
    third = Comparison(size, "=", Fraction(-1, 3))
    assert consistent([third, Comparison(size, "<", Fraction("-0.3333333333333333333"))])
    assert consistent([third, Comparison(size, ">", Fraction(-1, 3))]) is False
