"""Whether premises give a conclusion."""

from collections.abc import Sequence
from enum import StrEnum, auto
from typing import NamedTuple

from entailment.formal.formula import Atom, Exists, Not
from entailment.formal.solver import Theory, theory
from reward_servers.logic.english.argument import Argument
from reward_servers.logic.english.causes import reversed_cause
from reward_servers.logic.english.doubts import is_in_doubt
from reward_servers.logic.english.false_chains import falsely_chained
from reward_servers.logic.english.figures import stating, truth_of, unfounded_figure
from reward_servers.logic.english.leniency import may_follow
from reward_servers.logic.english.limits import unmet_limit
from reward_servers.logic.english.reasons import missing
from reward_servers.logic.english.reservations import lifted_from_doubt, without_reservation
from reward_servers.logic.english.scales import mixes_calendars
from reward_servers.logic.english.symbols import Range


class Outcome(StrEnum):
    PROVED = auto()
    """The premises are consistent, and entail the conclusion."""
    REFUTED = auto()
    """They entail its denial."""
    CONTRADICTORY = auto()
    """They cannot all be true."""
    FALLACY = auto()
    """The conclusion does not follow, even on a generous reading."""
    OPEN = auto()
    """Loose wording or knowledge of the world may bridge the gap."""


class Decision(NamedTuple):
    outcome: Outcome
    used: tuple[int, ...]
    """The premises of the proof, refutation or contradiction. None of them can be spared."""
    readings: tuple[str, ...]
    """Each premise, and last the conclusion, as a formula."""
    reason: str


_REASONS = {
    Outcome.PROVED: "The conclusion follows from the premises by logic.",
    Outcome.REFUTED: "The premises give the opposite of the conclusion.",
    Outcome.CONTRADICTORY: "The premises cannot all be true.",
    Outcome.OPEN: "The wording alone does not settle the step.",
}


def decide(premises: Sequence[str], conclusion: str) -> Decision:
    order = canonical_order(premises)
    argument = Argument([premises[number] for number in order], conclusion)
    outcome, used = _outcome(argument)
    reason = missing(argument) if outcome is Outcome.FALLACY else _REASONS[outcome]
    if outcome is Outcome.OPEN and (fault := _plain_fault(argument, conclusion)):
        outcome, reason = Outcome.FALLACY, fault
    readings = sorted(zip((*order, len(order)), (each.text for each in argument.readings), strict=True))
    return Decision(
        outcome, tuple(sorted(order[number] for number in used)), tuple(text for _, text in readings), reason
    )


def canonical_order(sentences: Sequence[str]) -> list[int]:
    """Where there are several proofs, the one that is found must not depend on the order given."""
    return sorted(range(len(sentences)), key=sentences.__getitem__)


def _plain_fault(argument: Argument, conclusion: str) -> str | None:
    """One that the words show though the formulas leave the step open, and that a model tends to miss."""
    *stated, concluded = (reading.words for reading in argument.readings)
    if reservation := _ignored_reservation(argument, conclusion) or lifted_from_doubt(stated, concluded):
        return f'The step passes over "{reservation}" in a premise.'
    if verb := falsely_chained(stated, concluded):
        return f'"{verb.capitalize()}" does not carry over from one link to the next.'
    if reversed_cause(stated, concluded):
        return "The step runs from an effect back to its cause."
    return unmet_limit(stated, concluded) or unfounded_figure(stated, concluded)


def _ignored_reservation(argument: Argument, conclusion: str) -> str | None:
    """The words but for which the step would be valid."""
    for reservation, premises in without_reservation(argument.readings):
        if _outcome(Argument(premises, conclusion))[0] is Outcome.PROVED:
            return reservation
    return None


def _outcome(argument: Argument) -> tuple[Outcome, Sequence[int]]:
    *premises, conclusion = argument.readings
    if not premises or not conclusion.words or mixes_calendars([*argument.premises, argument.conclusion]):
        return Outcome.OPEN, ()
    if argument.is_connected:
        claims = [Not(argument.conclusion), argument.conclusion, argument.instance]
        with theory([*argument.premises, *claims], argument.background) as solver:
            if settled := _settled(argument, solver):
                return settled
    is_true = truth_of(conclusion.words)
    if is_true is not None and (used := stating([reading.words for reading in premises], conclusion.words)):
        return Outcome.PROVED if is_true else Outcome.REFUTED, used
    if is_in_doubt(premises, conclusion) or may_follow(argument):
        return Outcome.OPEN, ()
    return Outcome.FALLACY, ()


def _settled(argument: Argument, solver: Theory) -> tuple[Outcome, Sequence[int]] | None:
    """None if the premises allow both the conclusion and its denial."""
    count = len(argument.premises)
    premises, (denied, affirmed, instance) = range(count), range(count, count + 3)
    can_hold = solver.consistent([*premises, affirmed, instance])
    if can_hold:
        can_fail = solver.consistent([*premises, denied])
        if can_fail is False and (used := solver.shrunk(premises, [denied])):
            return Outcome.PROVED, used
        return None if can_fail else (Outcome.OPEN, ())
    if can_hold is None:
        return Outcome.OPEN, ()
    if (clash := solver.conflict(premises)) is not None:
        return (
            (Outcome.CONTRADICTORY, clash) if clash and argument.is_true_clash(clash) else (Outcome.OPEN, ())
        )
    if (clash := solver.conflict(premises, [instance])) is not None:
        return _about_nothing(argument, solver, clash)
    used = solver.shrunk(premises, [affirmed, instance])
    return (Outcome.REFUTED, used) if used and not _may_calculate(argument, used) else (Outcome.OPEN, ())


def _about_nothing(argument: Argument, solver: Theory, clash: list[int]) -> tuple[Outcome, Sequence[int]]:
    """The premises leave nothing for the conclusion to be about, as "birds fly" and "birds do not fly" do."""
    instance = argument.instance
    is_kind = isinstance(instance, Exists) and isinstance(instance.body, Atom)
    return (Outcome.CONTRADICTORY, clash) if is_kind and len(clash) > 1 else (Outcome.OPEN, ())


def _may_calculate(argument: Argument, used: Sequence[int]) -> bool:
    """Whether a premise that the refutation left out may change a number: "Tom buys 2 more"."""
    *premises, conclusion = argument.readings
    if not any(isinstance(word, Range) for word in conclusion.words):
        return False
    return any(
        any(isinstance(word, Range) for word in reading.words)
        and not reading.predicates.keys() & conclusion.predicates.keys()
        for number, reading in enumerate(premises)
        if number not in used
    )
