"""A rule in the present tense also covers what is told in the past."""

from collections.abc import Container

from entailment.formal.formula import And, ForAll, Formula, Implies
from entailment.formal.structure import all_of, applications, renamed
from reward_servers.logic.english.measures import is_event
from reward_servers.logic.english.symbols import Predicate, Role


def with_past_cases(rule: Formula, told: Container[str]) -> Formula:
    """The rule, and the same rule of the past if the step `told` any of it in the past."""
    body = rule
    while isinstance(body, ForAll):
        body = body.body
    body = body.parts[0] if isinstance(body, And) and body.parts else body
    if not isinstance(body, Implies):
        return rule
    conditions = {name for name, _ in applications(body.condition) if isinstance(name, Predicate)}
    present = {name for name in conditions if past_of(name) != name}
    nouns = {name for name in present if name.role is Role.NOUN}
    if not present or not any(
        past_of(name) != name and past_of(name) in told for name, _ in applications(rule)
    ):
        return rule
    if present == nouns and any(name.verb.tense or name.verb.modal for name in conditions):
        return rule  # "Guests who paid are members" does not say that they were members.
    events = {name for name in present - nouns if is_event(name.verb, name.key)}
    cases = [rule]
    if any(past_of(name) == name for name, _ in applications(body.consequence)):
        # Whoever paid may enter, but one who was a member may no longer.
        return all_of([rule, _in_past(rule, events)]) if events else rule
    cases.append(renamed(rule, past_of))
    if nouns and present != nouns:  # A thing stays the kind of thing that it is while it does things.
        cases.append(renamed(rule, lambda name: name if name in nouns else past_of(name)))
    if any(name.role is Role.TIME for name in conditions):  # Claims filed before May are valid, for good.
        cases.append(_in_past(rule, events))
    return all_of(cases)


def _in_past(rule: Formula, names: Container[str]) -> Formula:
    return renamed(rule, lambda name: past_of(name) if name in names else name)


def past_of(name: str) -> str:
    if not isinstance(name, Predicate) or name.verb.tense or name.verb.modal:
        return name
    return name if name.role in (Role.TIME, Role.STATEMENT) else name.in_tense("did")


def tenseless[T: str](name: T) -> T | Predicate:
    return name.in_tense("") if isinstance(name, Predicate) and name.verb.tense else name
