from dataclasses import replace
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import problems

from entailment.demonstrations import demonstrate
from entailment.errors import InputError
from entailment.notation import read_proof
from entailment.official import written_steps
from entailment.state import MAX_DEPTH, Action, State
from entailment.tree import Step, Tree

START = State("h", ("a", "b", "c"), exhaustive=True)
HOSTILE = st.lists(st.sampled_from([*";:&\n\r é", "->", " -> ", "sent1", "[STEP] ", "$proof$ =", "x"])).map(
    "".join
)


def test_a_used_sentence_may_return_beside_an_unused_one():
    state = START.after(Action((0, 1), False), "d")
    assert state.unused == {2, 3}
    assert state.allows(Action((0, 2), False))
    assert not state.allows(Action((0, 1), False))


@pytest.mark.parametrize("premises", [(), (1, 0), (0, 0), (0, 3), (-1, 0)])
def test_an_action_has_one_spelling(premises):
    assert not START.allows(Action(premises, False))


def test_only_task_1_must_use_every_fact():
    assert not START.allows(Action((0, 1), True))
    assert START.allows(Action((0, 1, 2), True))
    assert replace(START, exhaustive=False).allows(Action((0, 1), True))


def test_the_last_depth_forces_a_final_step():
    state = State("h", ("a",), exhaustive=True)
    for depth in range(MAX_DEPTH - 1):
        assert state.allows(Action((depth,), False))
        state = state.after(Action((depth,), False), "again")
    assert not state.allows(Action((MAX_DEPTH - 1,), False))
    assert state.after(Action((MAX_DEPTH - 1,), True), "ignored").steps[-1].conclusion == "h"


def test_pruning_renumbers():
    tree = Tree(("a", "b", "c"), (Step((0, 1), "dead end"), Step((1, 2), "d"), Step((0, 4), "h")))
    assert tree.connected == (False, True, True)
    assert tree.pruned().steps == (Step((1, 2), "d"), Step((0, 3), "h"))


@given(problems(), HOSTILE)
def test_any_conclusion_is_written_as_a_proof_that_both_readers_agree_on(problem, text):
    tree = replace(problem.gold, steps=tuple(replace(step, conclusion=text) for step in problem.gold.steps))
    proof = problem.proof(tree)
    steps = read_proof(proof, problem.labels)
    names = [*problem.labels, *(step.name for step in steps)]
    assert [tuple(map(names.index, s.premises)) for s in steps] == [s.premises for s in tree.pruned().steps]
    assert list(written_steps(proof)) == [(list(step.premises), step.name) for step in steps]
    assert len(proof.splitlines()) == 1


@pytest.mark.parametrize(
    ("proof", "flaw"),
    [
        ("", "empty"),
        ("sent2 + 28 days; int2 & sent1 -> hypothesis;", "not a step"),
        ("int2 & sent1 -> int1: x; int1 & sent2 -> int2: y; int2 -> hypothesis;", "'int2' is neither"),
        ("sent1 & sent9 -> hypothesis;", "'sent9' is neither"),
        ("sent1 -> int1: x; sent2 -> int1: y; int1 -> hypothesis;", "defined twice"),
        ("sent1 & sent2 -> int1; int1 -> hypothesis;", "no text"),
        ("sent1 & sent2 -> int1: x;", "does not end"),
        ("sent1 -> hypothesis; sent2 -> int1: x;", "follows the hypothesis"),
    ],
)
def test_a_flaw_is_named(proof, flaw):
    with pytest.raises(InputError, match=flaw):
        read_proof(proof, {"sent1", "sent2"})


def by_text(tree):
    return sorted((sorted(tree.sentences[p] for p in s.premises), s.conclusion) for s in tree.steps)


@given(problems(), st.integers())
def test_demonstrations_rebuild_the_gold_tree(problem, seed):
    shown = list(demonstrate(problem, Random(seed)))
    assert all(one.state.allows(action) for one in shown for action in one.actions)
    assert by_text(shown[-1].state.after(shown[-1].taken).tree) == by_text(problem.gold)


def test_demonstrations_vary_the_facts_and_steps_and_credit_all_that_are_available(toy_problems):
    facts = ("a", "b", "c", "d")
    gold = Tree(facts, (Step((0, 1), "e"), Step((2, 3), "f"), Step((4, 5), "h")))
    problem = replace(toy_problems[0], facts=facts, labels=facts, gold=gold)
    firsts = [next(demonstrate(problem, Random(seed))) for seed in range(20)]
    assert {first.conclusion for first in firsts} == {"e", "f"}
    assert len({first.state.facts for first in firsts}) > 5
    assert all(len(first.actions) == 2 for first in firsts)
