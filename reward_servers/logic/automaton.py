"""The automata that turn a sequence of projected relations into a verdict. Both start valid."""

from enum import IntEnum

import numpy as np

from reward_servers.logic.relations import Relation, join


class State(IntEnum):
    VALID = 0
    INVALID = 1
    UNKNOWN = 2


# All that a state remembers of the relation between the premise and the sentence so far.
_KNOWN = {
    State.VALID: Relation.FORWARD,
    State.INVALID: Relation.ALTERNATION,
    State.UNKNOWN: Relation.INDEPENDENCE,
}
_STATE = {relation: state for state, relation in _KNOWN.items()}


def three_state_step(state: State, relation: Relation) -> State:
    return _STATE[join(_KNOWN[state], relation)]


def two_state_step(state: State, relation: Relation) -> State:
    """NLDR's automaton. It has no unknown state, so it calls an unrelated sentence valid."""
    if relation in (Relation.NEGATION, Relation.ALTERNATION, Relation.COVER):
        return State.INVALID if state == State.VALID else State.VALID
    return state


START = np.eye(len(State))[State.VALID]
_TRANSITIONS = np.eye(len(State))[np.array([[three_state_step(s, r) for r in Relation] for s in State])]


def advance(p_state: np.ndarray, p_relation: np.ndarray) -> np.ndarray:
    """One step of the three-state automaton on distributions: [3], [7] -> [3]."""
    return np.einsum("s,r,srt->t", p_state, p_relation, _TRANSITIONS)
