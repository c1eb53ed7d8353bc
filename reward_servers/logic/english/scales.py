"""Which of a step's measures are the same: "heavier than" and "weighs 5 kg", "shorter" and "taller"."""

from collections.abc import Sequence
from fractions import Fraction

from entailment.formal.formula import Comparison, Formula, Measure, Quantity
from entailment.formal.structure import Leaf, applications, leaves, renamed, rewritten
from reward_servers.logic.english.measures import MIRRORED
from reward_servers.logic.english.symbols import Predicate, Role

_CYCLES = {"clock": 1, "day": 366}
"""In days. Times at the two ends of a cycle may well belong to two cycles."""


def aligned(formulas: Sequence[Formula]) -> list[Formula]:
    """A scale that is named in two ways gets one name, where the step leaves no choice of which."""
    scales = {name for name in _measures(formulas) if name.role is Role.MEASURE}
    if len(scales) < 2:
        return list(formulas)
    lengths = {name.key[0] for name in scales} & {"height", "length"}
    if len(lengths) == 1 and any(name.key[0] == "short" for name in scales):
        length = lengths.pop()
        return aligned([rewritten(formula, lambda leaf: _unshortened(leaf, length)) for formula in formulas])
    with_numbers = {
        leaf.left.name
        for formula in formulas
        for leaf, _ in leaves(formula)
        if isinstance(leaf, Comparison)
        and isinstance(leaf.left, Measure)
        and not isinstance(leaf.right, Measure)
    }
    same: dict[str, str] = {}
    for name in sorted(scales):
        others = [other for other in scales - {name} if other.verb == name.verb]
        if name.key == ("value", "#"):  # "Noor is 17" gives an age where ages are spoken of.
            fitting = [other for other in others if other.key == ("age", "#")]
        elif name.key[0] == "value":  # "The rod is 2 m" gives a length.
            fitting = [
                other for other in others if other.key[1:] == name.key[1:] and other.verb.lemma == "be"
            ]
        else:  # A comparison of two things holds in any unit.
            fitting = [
                other for other in others if other.key[:-1] == name.key[:-1] and name not in with_numbers
            ]
        if len(fitting) == 1 and fitting[0] not in same:
            same[name] = fitting[0]
    return [renamed(formula, lambda name: same.get(name, name)) for formula in formulas]


def mixes_calendars(formulas: Sequence[Formula]) -> bool:
    """Whether times cannot be compared, as a date and a time of day cannot, or 11 pm and 6 am."""
    scales = {name.surface[0] for name in _measures(formulas) if name.role is Role.TIME} - {""}
    if len(scales) != 1 or not (cycle := _CYCLES.get(min(scales))):
        return len(scales) > 1
    times = [
        leaf.right
        for formula in formulas
        for leaf, _ in leaves(formula)
        if isinstance(leaf, Comparison) and isinstance(leaf.right, Fraction) and _is_time(leaf.left)
    ]
    return max(times) - min(times) > cycle * Fraction(2, 3)


def _is_time(quantity: Quantity) -> bool:
    name = quantity.name if isinstance(quantity, Measure) else None
    return isinstance(name, Predicate) and name.role is Role.TIME


def _measures(formulas: Sequence[Formula]) -> list[Predicate]:
    names = (name for formula in formulas for name, _ in applications(formula))
    return [name for name in names if isinstance(name, Predicate) and name.role in (Role.MEASURE, Role.TIME)]


def _unshortened(leaf: Leaf, length: str) -> Formula:
    name = leaf.left.name if isinstance(leaf, Comparison) and isinstance(leaf.left, Measure) else None
    if not isinstance(leaf, Comparison) or not isinstance(name, Predicate) or name.key[:1] != ("short",):
        return leaf
    longer = Predicate(name.verb, (length, *name.key[1:]), name.surface, name.role)
    return renamed(Comparison(leaf.left, MIRRORED[leaf.operator], leaf.right), lambda _: longer)
