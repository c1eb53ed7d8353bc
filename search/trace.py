"""The record of a search: in each round, every candidate and what became of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum


class Fate(StrEnum):
    KEPT = "kept"
    ROLLED_BACK = "rolled back"
    """A held state that returns to the beam, to try other moves."""
    COMPLETED = "completed"
    UNACHIEVABLE = "unachievable"
    OUTRANKED = "outranked"


@dataclass(frozen=True)
class Entry:
    state: int
    """Numbered in the order of their making. The start is 0."""
    parent: int | None
    kind: str
    """The kind of move that made it: `deduce`, `finish` or `abduce`, or else `start`."""
    premises: tuple[str, ...]
    sentence: str
    """The conclusion, the target that it finishes, or the missing premise."""
    held: bool
    achievability: float
    score: float
    fate: Fate


Trace = Sequence[Sequence[Entry]]
