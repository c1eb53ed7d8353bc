"""Premises and a conclusion, read together and made ready for the solver."""

from collections.abc import Sequence
from functools import cached_property

from entailment.formal.formula import And, Atom, Exists, ForAll, Formula, Implies, Measure, Not, Variable
from entailment.formal.grounding import grounded
from entailment.formal.structure import all_of, applications, leaves
from reward_servers.logic.english.background import background
from reward_servers.logic.english.measures import is_event
from reward_servers.logic.english.reading import Reading, read
from reward_servers.logic.english.relations import relation_rules
from reward_servers.logic.english.scales import aligned, mixes_calendars
from reward_servers.logic.english.symbols import PERSON, Predicate, Role, Words
from reward_servers.logic.english.tenses import with_past_cases
from reward_servers.logic.english.vocabulary import PERSONS


class Argument:
    def __init__(self, premises: Sequence[str], conclusion: str) -> None:
        self.readings: list[Reading] = read([*premises, conclusion])
        self.stated = aligned([reading.formula for reading in self.readings])
        *formulas, claim = self.stated
        is_of_people = any(PERSON in reading.predicates for reading in self.readings)
        self.conclusion = _of_people(claim, self.readings[-1].words) if is_of_people else claim
        past = {
            name for each in self.readings for name in each.predicates.values() if name.verb.tense == "did"
        }
        self.premises = [with_past_cases(formula, past) for formula in formulas] if past else formulas

    @cached_property
    def background(self) -> list[Formula]:
        """What goes without saying, as far as it bears on these premises and this conclusion."""
        formulas = [*self.premises, self.conclusion, Not(self.conclusion)]
        return [*background(self.readings), *grounded(list(relation_rules(self.readings)), formulas)]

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

    def is_true_clash(self, clash: Sequence[int]) -> bool:
        """Two times or amounts for one event are none, for it may well have happened twice."""
        formulas = [self.premises[number] for number in clash]
        signed = [pair for each in formulas for pair in leaves(each)]
        are_values = all(
            asserted and (isinstance(leaf, Atom) or not isinstance(leaf.right, Measure))
            for leaf, asserted in signed
        )
        may_recur = any(_may_recur(name) for each in formulas for name, _ in applications(each))
        return not (are_values and may_recur) and not mixes_calendars(formulas)


def _may_recur(name: str) -> bool:
    if not isinstance(name, Predicate):
        return False
    is_deed = name.role is Role.MEASURE and is_event(name.verb, ()) and name.verb.lemma != "be"
    return is_deed or (name.role is Role.TIME and name.key != ("born",))


def _of_people(conclusion: Formula, words: Words) -> Formula:
    """A conclusion about "anyone" claims nothing of things, so a rule about people can give it."""
    match conclusion:
        case ForAll(variable, Implies(condition, consequence)) if not PERSONS.isdisjoint(words[:2]):
            return ForAll(variable, Implies(all_of([Atom(PERSON, (variable,)), condition]), consequence))
    return conclusion
