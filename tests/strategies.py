"""Random states and trees, reached by legal actions only."""

import itertools

from hypothesis import strategies as st

from entailment.problem import Problem
from entailment.state import Action, State
from entailment.synthetic import NAMES


def legal_actions(state):
    numbers = range(len(state.sentences))
    sets = (premises for size in numbers for premises in itertools.combinations(numbers, size + 1))
    return [action for s in sets for final in (False, True) if state.allows(action := Action(s, final))]


@st.composite
def states(draw, start=None, max_steps=3):
    count = draw(st.integers(1, 5))
    facts = tuple(f"{NAMES[i]} is a kind of {NAMES[i + 1]}" for i in range(count))
    state = start or State(f"{NAMES[0]} can fly", facts, draw(st.booleans()))
    for _ in range(draw(st.integers(0, max_steps))):
        action = draw(
            st.sampled_from([a for a in legal_actions(state) if not a.final and len(a.premises) < 4])
        )
        state = state.after(action, f"{NAMES[50 + len(state.steps)]} can swim")
    return state


@st.composite
def trees(draw, start=None):
    state = draw(states(start))
    return state.after(draw(st.sampled_from([a for a in legal_actions(state) if a.final]))).tree


@st.composite
def problems(draw):
    gold = draw(trees())
    labels = tuple(f"sent{i + 1}" for i in range(len(gold.facts)))
    return Problem("p", gold.steps[-1].conclusion, gold.facts, labels, False, gold)
