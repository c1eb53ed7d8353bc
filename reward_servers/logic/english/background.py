"""What goes without saying in a step: that the permit is a permit, and that part of a part is a part."""

from collections.abc import Iterator, Sequence

from entailment.formal.formula import And, Atom, ForAll, Formula, Implies, Not, Variable
from entailment.formal.structure import applications, leaves, mentions, renamed
from reward_servers.logic.english.lexicon import lemmas
from reward_servers.logic.english.nouns import noun_predicate
from reward_servers.logic.english.reading import Reading
from reward_servers.logic.english.statements import opaque
from reward_servers.logic.english.symbols import BE, PERSON, SLOT, Name, Predicate, Role
from reward_servers.logic.english.tenses import past_of
from reward_servers.logic.english.vocabulary import ANIMALS, GIVEN_NAMES, PEOPLE, PRIVATIVE
from reward_servers.logic.words import word_set

X, Y, Z = Variable("x"), Variable("y"), Variable("z")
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
_ORDERS = {name for pair in _CONVERSES[:-1] for name in pair} | {"ahead of _"}
_TRANSITIVE = _ORDERS | {"in _", "part of _", "subset of _"}
_SYMMETRIC = ("married to _", "next to _", "sibling of _", "cousin of _", "adjacent to _", "borders _")
_HOLDS_IN_WHOLE = ("lives in _", "works in _", "was born in _", "resides in _", "based in _", "did live in _")
_STATES = word_set("love trouble debt danger charge control use stock demand progress doubt fashion")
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
    known += [*_people(readings, names, predicates), *_relations(predicates, names), *_modifiers(predicates)]
    if any(name.role is Role.STATEMENT for name in predicates):
        for (
            reading
        ) in readings:  # A clause that is opaque inside a rule is still the sentence that it repeats.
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
    for reading in readings:
        for leaf, asserted in leaves(reading.formula):
            if (
                isinstance(leaf, Atom)
                and leaf.predicate == PERSON
                and (isinstance(leaf.terms[0], Name) or (asserted and "some" not in reading.words))
            ):
                return
    for name in names:
        is_proper = name.surface[0] != "the" and ("NOUN" not in lemmas(name) or name in GIVEN_NAMES)
        if is_proper or name.surface[-1] in PEOPLE | ANIMALS:
            yield Atom(PERSON, (name,))
    for noun in predicates:
        if noun.role is Role.NOUN and noun.verb == BE and noun.key[-1] in PEOPLE:
            yield ForAll(X, Implies(Atom(noun, (X,)), Atom(PERSON, (X,))))


def _relations(predicates: dict[Predicate, Predicate], names: Sequence[Name]) -> Iterator[Formula]:
    def holds(name: str, *terms: Variable) -> Atom:
        return Atom(next((each for each in predicates if each == name), name), terms)

    def always(condition: Formula, consequence: Formula) -> Formula:
        rule: Formula = Implies(condition, consequence)
        for variable in (X, Y, Z):
            rule = ForAll(variable, rule) if mentions(rule, variable) else rule
        return rule

    is_spatial = _STATES.isdisjoint(names)
    for name in predicates:
        if name in _TRANSITIVE and (name != "in _" or is_spatial):
            yield always(And((holds(name, X, Y), holds(name, Y, Z))), holds(name, X, Z))
        if name in _ORDERS:
            yield always(holds(name, X, Y), Not(holds(name, Y, X)))
        if name in _SYMMETRIC:
            yield always(holds(name, X, Y), holds(name, Y, X))
        if name in _HOLDS_IN_WHOLE or name == "in _":
            for within in ("in _", "part of _"):
                if within in predicates and within != name and is_spatial:
                    yield always(And((holds(name, X, Y), holds(within, Y, Z))), holds(name, X, Z))
    for one, other in _CONVERSES:
        if one in predicates and other in predicates:
            yield always(holds(one, X, Y), holds(other, Y, X))
            yield always(holds(other, X, Y), holds(one, Y, X))


def _modifiers(predicates: dict[Predicate, Predicate]) -> Iterator[Formula]:
    """Whatever is small and an elephant is a small elephant."""
    for name in predicates:
        if name.role is not Role.NOUN or len(name.key) < 2 or SLOT in name.key or name.loose:
            continue
        modifier, noun = Predicate(name.verb, name.key[:1]), noun_predicate(name.key[1:], name.verb)
        if modifier in predicates and noun in predicates and name.key[0] not in PRIVATIVE | _SKILLS:
            yield ForAll(X, Implies(And((Atom(modifier, (X,)), Atom(noun, (X,)))), Atom(name, (X,))))
