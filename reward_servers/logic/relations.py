"""MacCartney's seven relations, their join, and their projection through a context."""

from enum import IntEnum

import numpy as np

SYMBOLS = "≡⊏⊐^|‿#"


class Relation(IntEnum):
    """In the order of the relation model's answer."""

    EQUIVALENCE = 0
    FORWARD = 1
    REVERSE = 2
    NEGATION = 3
    ALTERNATION = 4
    COVER = 5
    INDEPENDENCE = 6

    @property
    def symbol(self) -> str:
        return SYMBOLS[self]


class Polarity(IntEnum):
    """In the order of the monotonicity model's answer."""

    UP = 0
    DOWN = 1
    NONE = 2

    def within(self, outer: "Polarity") -> "Polarity":
        """The polarity of this position once its phrase stands in an `outer` one."""
        if Polarity.NONE in (self, outer):
            return Polarity.NONE
        return Polarity.UP if self == outer else Polarity.DOWN


def read_symbols(symbols: str) -> list[Relation]:
    return [Relation(SYMBOLS.index(symbol)) for symbol in symbols]


CONVERSE = read_symbols("≡⊐⊏^|‿#")
"""The relation of y to x, for each relation of x to y."""

# A union of relations counts as independence.
_JOIN = [
    read_symbols(row) for row in ("≡⊏⊐^|‿#", "⊏⊏#||##", "⊐#⊐‿#‿#", "^‿|≡⊐⊏#", "|#|⊏#⊏#", "‿‿#⊐⊐##", "#######")
]

# The downward row is MacCartney's for negation. NLDR's Table 2 cycles three relations, so that two
# negations would not cancel.
_PROJECTION = [read_symbols(row) for row in ("≡⊏⊐^|‿#", "≡⊐⊏^‿|#", "≡######")]
_PROJECTION_MATRICES = np.eye(len(Relation))[np.array(_PROJECTION)]  # [polarity, relation, projected]


def join(first: Relation, second: Relation) -> Relation:
    """The relation of x to z, when x bears `first` to y and y bears `second` to z."""
    return _JOIN[first][second]


def project(relation: Relation, polarity: Polarity) -> Relation:
    """The relation between two sentences that differ by `relation` at a position of this polarity."""
    return _PROJECTION[polarity][relation]


def project_distribution(p_relation: np.ndarray, p_polarity: np.ndarray) -> np.ndarray:
    """NLDR's Eq. 4, averaged over the polarities: [7], [3] -> [7]."""
    return np.einsum("r,p,prk->k", p_relation, p_polarity, _PROJECTION_MATRICES)


def certain(value: Relation | Polarity) -> np.ndarray:
    return np.eye(len(type(value)))[value]
