"""Premises and a conclusion, read together and made ready for the solver."""

from collections.abc import Sequence
from functools import cached_property

from entailment.formal.formula import And, Atom, Exists, ForAll, Formula, Implies, Measure, Variable
from entailment.formal.structure import applications, leaves
from reward_servers.logic.english.background import background
from reward_servers.logic.english.reading import Reading, read
from reward_servers.logic.english.scales import aligned
from reward_servers.logic.english.symbols import Role
from reward_servers.logic.english.tenses import with_past_cases


class Argument:
    def __init__(self, premises: Sequence[str], conclusion: str) -> None:
        self.readings: list[Reading] = read([*premises, conclusion])
        self.stated = aligned([reading.formula for reading in self.readings])
        *formulas, self.conclusion = self.stated
        past = {
            name for each in self.readings for name in each.predicates.values() if name.verb.tense == "did"
        }
        self.premises = [with_past_cases(formula, past) for formula in formulas] if past else formulas

    @cached_property
    def background(self) -> list[Formula]:
        return background(self.readings)

    @cached_property
    def instance(self) -> Formula:
        """That there is something for the conclusion to be about. Without it, a rule is true for nothing."""
        variables: list[Variable] = []
        body = self.conclusion
        while isinstance(body, ForAll):
            variables.append(body.variable)
            body = body.body
        if not isinstance(body, Implies):
            return And(())
        given = body.condition
        for variable in variables:
            given = Exists(variable, given)
        return given

    @cached_property
    def is_connected(self) -> bool:
        """Whether the premises can bear on the conclusion at all. It is far quicker to see than to solve."""
        claimed = {name for name, _ in applications(self.conclusion)}
        return any(
            name in claimed for each in (*self.premises, *self.background) for name, _ in applications(each)
        )

    def recurs(self, clash: Sequence[int]) -> bool:
        """Whether a clash is only one of two times for an event, which may well have happened twice."""
        formulas = [self.premises[number] for number in clash]
        times = {
            name
            for each in formulas
            for name, _ in applications(each)
            if getattr(name, "role", None) is Role.TIME
        }
        return (
            bool(times)
            and len(clash) == 2
            and all(
                asserted and (isinstance(leaf, Atom) or not isinstance(leaf.right, Measure))
                for each in formulas
                for leaf, asserted in leaves(each)
            )
        )
