"""What goes without saying in a step: that the permit is a permit, and that Ann is a person."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from entailment.formal.formula import And, Atom, ForAll, Formula, Implies, Variable
from entailment.formal.structure import applications, leaves, renamed
from reward_servers.logic.english.lexicon import is_adjective, lemmas
from reward_servers.logic.english.nouns import is_intersective, noun_predicate
from reward_servers.logic.english.opacity import opaque
from reward_servers.logic.english.reading import Reading
from reward_servers.logic.english.symbols import BE, PERSON, SLOT, Name, Predicate, Role
from reward_servers.logic.english.tenses import past_of
from reward_servers.logic.english.vocabulary import GIVEN_NAMES, NOT_PEOPLE, PEOPLE, PRIVATIVE
from reward_servers.logic.words import word_set

X = Variable("x")
_QUANTIFYING = word_set("some only")
"""After these, "people" is part of the quantifier, and no claim about who is a person."""
_SKILLS = word_set("good bad great poor fine excellent beautiful heavy hard big old criminal")


def background(readings: Sequence[Reading]) -> list[Formula]:
    predicates = {name: name for reading in readings for name in reading.predicates.values()}
    names = [name for reading in readings for name in reading.names.values()]
    known = [fact for name in names for fact in name.presupposed]
    if any(name.verb.tense == "did" for name in predicates):
        known += [renamed(fact, past_of) for fact in known if _is_noun(fact)]
    predicates |= {
        name: name for fact in known for name, _ in applications(fact) if isinstance(name, Predicate)
    }
    known += [*_people(readings, names, predicates), *_modifiers(predicates), *_permissions(readings)]
    if any(name.role is Role.STATEMENT for name in predicates):
        # A clause that is opaque inside a rule is still the sentence that it repeats.
        for reading in readings:
            whole = opaque(reading.words)
            if whole.predicate in predicates and whole != reading.formula:
                known += [Implies(whole, reading.formula), Implies(reading.formula, whole)]
    return list(dict.fromkeys(known))


def _is_noun(fact: Formula) -> bool:
    return isinstance(fact, Atom) and getattr(fact.predicate, "role", None) is Role.NOUN


def _people(
    readings: Sequence[Reading], names: Sequence[Name], predicates: dict[Predicate, Predicate]
) -> Iterator[Formula]:
    """A rule about people covers whoever is named, unless the step itself says who is a person."""
    if PERSON not in predicates:
        return
    others = set()
    for reading in readings:
        for leaf, asserted in leaves(reading.formula):
            if not isinstance(leaf, Atom) or not leaf.terms:
                continue
            is_named = isinstance(leaf.terms[0], Name)
            if leaf.predicate == PERSON and (
                is_named or (asserted and _QUANTIFYING.isdisjoint(reading.words))
            ):
                return
            if asserted and _is_noun(leaf) and leaf.predicate.split()[-1] in NOT_PEOPLE:
                others.add(leaf.terms[0])
    for name in names:
        is_proper = name.surface[0] != "the" and ("NOUN" not in lemmas(name) or name in GIVEN_NAMES)
        is_labelled = len(name.surface) > 1 and "NOUN" in lemmas(name.surface[0]) and name.presupposed
        if name not in others and ((is_proper and not is_labelled) or name.surface[-1] in PEOPLE):
            yield Atom(PERSON, (name,))
    for noun in predicates:
        if noun.role is Role.NOUN and noun.verb == BE and noun.key[-1] in PEOPLE:
            yield ForAll(X, Implies(Atom(noun, (X,)), Atom(PERSON, (X,))))


def _modifiers(predicates: dict[Predicate, Predicate]) -> Iterator[Formula]:
    """Whatever is small and an elephant is a small elephant, and a licensed driver is licensed."""
    for name in predicates:
        if name.role is not Role.NOUN or len(name.key) < 2 or SLOT in name.key or name.loose:
            continue
        modifier, noun = Predicate(name.verb, name.key[:1]), noun_predicate(name.key[1:], name.verb)
        if modifier not in predicates or noun not in predicates or name.key[0] in PRIVATIVE | _SKILLS:
            continue
        if predicates[modifier].role is not Role.NOUN:  # A child who is a doctor is no child doctor.
            yield ForAll(X, Implies(And((Atom(modifier, (X,)), Atom(noun, (X,)))), Atom(name, (X,))))
        if is_adjective(name.key[0]) and is_intersective(name.key[0]):
            yield ForAll(X, Implies(Atom(name, (X,)), Atom(modifier, (X,))))


def _permissions(readings: Sequence[Reading]) -> Iterator[Formula]:
    """What one must do, one may."""
    stated = dict(pair for reading in readings for pair in applications(reading.formula))
    for name, terms in stated.items():
        if isinstance(name, Predicate) and name.verb.modal == "must":
            allowed = Predicate(replace(name.verb, modal="may"), name.key)
            variables = tuple(Variable(f"x{number}") for number in range(len(terms)))
            rule: Formula = Implies(Atom(name, variables), Atom(allowed, variables))
            for variable in variables:
                rule = ForAll(variable, rule)
            if allowed in stated:
                yield rule
