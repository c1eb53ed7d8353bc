"""What everyone knows of some relations: part of a part is a part, and north is the converse of south."""

from collections.abc import Iterator, Sequence

from entailment.formal.grounding import Rule
from reward_servers.logic.english.reading import Reading
from reward_servers.logic.words import word_set

_CONVERSES = [
    ("north of _", "south of _"),
    ("east of _", "west of _"),
    ("left of _", "right of _"),
    ("above _", "below _"),
    ("in front of _", "behind _"),
    ("ancestor of _", "descendant of _"),
    ("inside _", "contains _"),
    ("parent of _", "child of _"),
]
_ORDERS = {name for pair in _CONVERSES[:-1] for name in pair} - {"contains _"} | {"ahead of _", "part of _"}
_TRANSITIVE = _ORDERS | {"contains _", "subset of _"}
_SYMMETRIC = ("married to _", "next to _", "sibling of _", "cousin of _", "adjacent to _", "borders _")
_PLACING = (
    "in _",
    "lives in _",
    "did live in _",
    "works in _",
    "resides in _",
    "resident of _",
    "was born in _",
    "based in _",
)
"""What is so placed in a part is so placed in the whole."""
_WITHIN = ("in _", "inside _", "part of _")
_STATES = word_set(
    "love trouble debt danger charge control use stock demand progress doubt fashion pain shock denial need "
    "power office business service order force effect decline crisis chaos recession remission labour labor "
    "custody agreement breach default motion contact touch tears poverty peace conflict question"
)
"""To be in one of these is to be in no place."""


def relation_rules(readings: Sequence[Reading]) -> Iterator[Rule]:
    predicates = dict.fromkeys(name for reading in readings for name in reading.predicates)
    is_spatial = all(_STATES.isdisjoint(reading.names) for reading in readings)
    for name in predicates:
        if name in _TRANSITIVE:
            yield Rule(name, name, name)
        if name in _ORDERS:
            yield Rule(name, None, name, is_reversed=True, is_denied=True)
        if name in _SYMMETRIC:
            yield Rule(name, None, name, is_reversed=True)
        if name in _PLACING and is_spatial:
            yield from (Rule(name, within, name) for within in _WITHIN if within in predicates)
    for one, other in _CONVERSES:
        if one in predicates and other in predicates:
            yield Rule(one, None, other, is_reversed=True)
            yield Rule(other, None, one, is_reversed=True)
