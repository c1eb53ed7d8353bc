"""From edits with their relations and polarities to a verdict and its trace."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reward_servers.logic.automaton import START, State, advance, two_state_step
from reward_servers.logic.relations import Polarity, Relation, certain, project_distribution


@dataclass(frozen=True)
class JudgedEdit:
    kind: str
    premise: str
    conclusion: str
    p_relation: np.ndarray
    p_polarity: np.ndarray | None
    """None where the words stay as they are, which no context can affect."""
    licence: int | None = None


@dataclass(frozen=True)
class Step:
    """One edit. Each label is the likeliest, and the probability after it is that label's."""

    edit: str
    """`keep`, `substitute`, `delete`, `insert` or `move`."""
    premise: str
    conclusion: str
    relation: str
    p_relation: float
    polarity: str | None
    p_polarity: float | None
    projected: str
    state: str
    p_valid: float
    licence: int | None = None
    """The position of the premise that gives this edit its relation, if no model had to."""


@dataclass(frozen=True)
class Proof:
    p_valid: float
    """The probability that the three-state automaton ends valid."""
    p_valid_per_edit: float
    """Its geometric mean over the steps of the trace, kept chunks included."""
    eq5: float
    """NLDR's Eq. 5. It measures confidence in the relations, whichever verdict they lead to."""
    verdict: str
    """The likeliest final state: `valid`, `invalid` or `unknown`."""
    two_state_verdict: str
    """Where NLDR's automaton ends on the relations of Eq. 5: `valid` or `invalid`."""
    trace: list[Step]


NO_PROOF = Proof(0.0, 0.0, 0.0, "unknown", "invalid", [])


def run_automata(edits: Sequence[JudgedEdit]) -> Proof:
    p_state, two_state, eq5, trace = START, State.VALID, 1.0, []
    for edit in edits:
        p_polarity = certain(Polarity.UP) if edit.p_polarity is None else _normalised(edit.p_polarity)
        p_relation = _normalised(edit.p_relation)
        polarity = Polarity(int(p_polarity.argmax()))
        p_projected = project_distribution(p_relation, p_polarity)
        p_state = _normalised(advance(p_state, p_projected))
        eq4 = project_distribution(p_relation, certain(polarity))
        eq5 *= min(float(eq4.max()), 1.0)
        two_state = two_state_step(two_state, Relation(int(eq4.argmax())))
        step = Step(
            edit=edit.kind,
            premise=edit.premise,
            conclusion=edit.conclusion,
            relation=_likeliest(Relation, p_relation),
            p_relation=float(p_relation.max()),
            polarity=None if edit.p_polarity is None else polarity.name.lower(),
            p_polarity=None if edit.p_polarity is None else float(p_polarity.max()),
            projected=_likeliest(Relation, p_projected),
            state=_likeliest(State, p_state),
            p_valid=float(p_state[State.VALID]),
            licence=edit.licence,
        )
        trace.append(step)
    p_valid = float(p_state[State.VALID])
    per_edit = p_valid ** (1 / max(len(trace), 1))
    return Proof(p_valid, per_edit, eq5, _likeliest(State, p_state), two_state.name.lower(), trace)


def _normalised(p: np.ndarray) -> np.ndarray:
    """Answers arrive in single precision, and rounding must not lift a probability above 1."""
    return p / p.sum()


def _likeliest(labels: type[Relation] | type[State], p: np.ndarray) -> str:
    return labels(int(p.argmax())).name.lower()
