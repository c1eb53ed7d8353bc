import math
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import states

from entailment.state import Action, State
from policy.actions import Candidate
from policy.model import Proposal
from policy.t5.writer import Written
from search.base import Models
from search.consensus import Path, likely_trees, most_agreed
from search.strategies import Consensus

START = State("h", tuple("abcde"), False)


def complete(chance, *premises):
    state = START
    for number, own in enumerate(premises, 1):
        state = state.after(Action(own, number == len(premises)), "c")
    return Path(math.log(chance), state)


def test_two_trees_that_agree_outvote_a_likelier_one():
    paths = [complete(0.36, (3, 4)), complete(0.33, (0, 1), (2, 5)), complete(0.31, (0, 1), (3, 5))]
    assert most_agreed(paths, 0) == paths[2].state.tree
    assert most_agreed(paths[:2], 0) == paths[0].state.tree
    assert most_agreed(paths[:2], 1) == paths[1].state.tree


def test_the_orders_of_the_same_steps_pool_their_probability():
    def propose(states, k):
        def options(state):
            left = [Action(p, False) for p in ((0, 1), (2, 3)) if state.unused.issuperset(p)]
            return left or [Action((5, 6), True)]

        return [Proposal([Candidate(a, -math.log(len(own))) for a in own], 0) for own in map(options, states)]

    policy = mock.Mock(propose=propose, write=lambda prompts: [Written(p[1], (), ()) for p in prompts])
    ((only,),) = likely_trees(policy, [START], 5, 10)
    assert only.logp == pytest.approx(0) and len(only.state.steps) == 3


@pytest.fixture(scope="module")
def policy(make_policy):
    policy = make_policy(pointer=False)
    policy.write = lambda prompts: [Written(" ".join(prompt)[-20:], (), ()) for prompt in prompts]
    return policy


@settings(max_examples=25)
@given(st.lists(states(max_steps=0), min_size=1, max_size=3), st.integers(1, 4), st.sampled_from([0, 3.5]))
def test_any_start_ends_in_a_whole_tree(policy, starts, beam, margin):
    for start, (tree, _) in zip(
        starts, Consensus(beam=beam, margin=margin)(starts, Models(policy)), strict=True
    ):
        assert tree.is_sound and all(tree.connected) and tree.steps[-1].conclusion == start.hypothesis
        assert not start.exhaustive or len(tree.leaves[-1]) == len(start.facts)
