from collections import defaultdict
from functools import reduce
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reward_servers.logic.automaton import State, three_state_step, two_state_step
from reward_servers.logic.proof import JudgedEdit, run_automata
from reward_servers.logic.relations import (
    CONVERSE,
    Polarity,
    Relation,
    certain,
    join,
    project,
    project_distribution,
    read_symbols,
)

UNIVERSE = frozenset(range(5))
SETS = [frozenset(members) for size in range(1, 5) for members in combinations(UNIVERSE, size)]


def relation_of(x, y):
    if x <= y or x >= y:
        return Relation.EQUIVALENCE if x == y else Relation.FORWARD if x < y else Relation.REVERSE
    if x | y == UNIVERSE:
        return Relation.COVER if x & y else Relation.NEGATION
    return Relation.INDEPENDENCE if x & y else Relation.ALTERNATION


def distributions(size):
    return st.lists(st.floats(0.001, 1), min_size=size, max_size=size).map(lambda p: np.array(p) / sum(p))


def edit(p_relation, p_polarity):
    return JudgedEdit("substitute", "x", "y", np.array(p_relation), np.array(p_polarity))


def test_join_is_what_sets_do():
    outcomes = defaultdict(set)
    for x, y, z in product(SETS, repeat=3):
        outcomes[relation_of(x, y), relation_of(y, z)].add(relation_of(x, z))
    assert len(outcomes) == 49
    for (first, second), found in outcomes.items():
        assert join(first, second) == (found.pop() if len(found) == 1 else Relation.INDEPENDENCE)


def test_converse_and_downward_projection_are_what_sets_do():
    for x, y in product(SETS, repeat=2):
        assert CONVERSE[relation_of(x, y)] == relation_of(y, x)
        assert project(relation_of(x, y), Polarity.DOWN) == relation_of(UNIVERSE - x, UNIVERSE - y)


def test_projections_compose_as_polarities_do():
    for relation, inner, outer in product(Relation, Polarity, Polarity):
        assert project(project(relation, inner), outer) == project(relation, inner.within(outer))


def test_projection_of_a_distribution():
    projected = project_distribution(np.array([0.1, 0.6, 0.1, 0, 0.2, 0, 0]), np.array([0.2, 0.7, 0.1]))
    assert projected == pytest.approx([0.1, 0.19, 0.44, 0, 0.04, 0.14, 0.09])


@pytest.mark.parametrize(
    ("step", "state", "row"),
    [
        (three_state_step, State.VALID, "VVUIIUU"),
        (three_state_step, State.INVALID, "IUIVUVU"),
        (three_state_step, State.UNKNOWN, "UUUUUUU"),
        (two_state_step, State.VALID, "VVVIIIV"),
        (two_state_step, State.INVALID, "IIIVVVI"),
    ],
)
def test_transitions(step, state, row):
    assert "".join(step(state, relation).name[0] for relation in Relation) == row


@pytest.mark.parametrize(
    ("symbols", "verdicts"),
    [("^≡≡", ("invalid", "invalid")), ("|^⊏", ("valid", "valid")), ("##", ("unknown", "valid"))],
)
def test_both_automata_on_certain_relations(symbols, verdicts):
    proof = run_automata([edit(certain(r), certain(Polarity.UP)) for r in read_symbols(symbols)])
    assert (proof.verdict, proof.two_state_verdict) == verdicts
    assert proof.eq5 == 1


def test_a_worked_proof():
    proof = run_automata(
        [edit([0.1, 0.7, 0, 0.2, 0, 0, 0], [1, 0, 0]), edit([0, 0, 0.6, 0.4, 0, 0, 0], [0.25, 0.75, 0])]
    )
    assert [step.p_valid for step in proof.trace] == pytest.approx([0.8, 0.8 * 0.6 * 0.75 + 0.2 * 0.4])
    assert proof.p_valid_per_edit == pytest.approx(0.44**0.5)
    assert proof.eq5 == pytest.approx(0.7 * 0.6)
    last = proof.trace[-1]
    assert (last.relation, last.polarity, last.projected, last.state) == (
        "reverse",
        "down",
        "forward",
        "valid",
    )


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.tuples(distributions(7), distributions(3)), min_size=1, max_size=3))
def test_p_valid_sums_over_all_paths(steps):
    projected = [project_distribution(*step) for step in steps]
    expected = sum(
        np.prod([p[relation] for p, relation in zip(projected, path, strict=True)])
        for path in product(Relation, repeat=len(steps))
        if reduce(three_state_step, path, State.VALID) == State.VALID
    )
    proof = run_automata([edit(*step) for step in steps])
    assert proof.p_valid == pytest.approx(expected)
    assert 0 <= proof.p_valid <= proof.p_valid_per_edit <= 1
    assert 0 <= proof.eq5 <= 1
