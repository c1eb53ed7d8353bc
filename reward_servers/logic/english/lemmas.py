"""A proof split into small steps, whose conclusions are written in the facts' own words."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, product

from entailment.formal.formula import Atom, Comparison, ForAll, Formula, Implies, Measure, Not, Term
from entailment.formal.solver import Theory, theory
from entailment.formal.structure import has_negation, leaves
from entailment.tree import Step
from reward_servers.logic.english.argument import Argument
from reward_servers.logic.english.decision import Outcome, decide
from reward_servers.logic.english.symbols import SLOT, Name, Predicate, Role, Verb, Words
from reward_servers.logic.english.wording import Style, conjugated

MOST_LEMMAS = 200
MOST_FACTS = 32
"""A proof from more stays one step, for the work of splitting it grows with their square."""


def split(facts: Sequence[str], used: Sequence[int], goal: str) -> tuple[Step, ...]:
    """Steps from the `used` facts, all of which are needed, to the goal. Each is proved on its own."""
    flat = (Step(tuple(used), goal),)
    if not 2 < len(used) <= MOST_FACTS:
        return flat
    given = [facts[number] for number in used]
    lemmas = _lemmas(given, goal)
    sentences = [*given, *lemmas, goal]
    numbers, steps = dict(enumerate(used)), []
    for target, premises in _plan(sentences, len(given)):
        decision = decide([sentences[premise] for premise in premises], sentences[target])
        if decision.outcome is not Outcome.PROVED or len(decision.used) != len(premises):
            return flat
        steps.append(Step(tuple(sorted(numbers[premise] for premise in premises)), sentences[target]))
        numbers[target] = len(facts) + len(steps) - 1
    return tuple(steps) or flat


def _plan(sentences: Sequence[str], count: int) -> list[tuple[int, list[int]]]:
    """Each sentence that the last one needs, with its premises. The first `count` sentences are given."""
    argument = Argument(sentences[:-1], sentences[-1])
    formulas = [*argument.premises, argument.conclusion]
    total = len(formulas)
    stated = [Not(reading) for reading in argument.stated]
    with theory([*formulas, *stated], argument.background) as solver:
        rests_on = {number: {number} for number in range(count)}
        for number in range(count, total):
            support = solver.conflict(range(count), [total + number])
            if support and (len(support) > 1 or number == total - 1):
                rests_on[number] = set(support)
        plan: dict[int, list[int]] = {}
        if total - 1 in rests_on:
            _expand(total - 1, total, solver, rests_on, plan)
    return list(plan.items())


def _expand(
    target: int, total: int, solver: Theory, rests_on: dict[int, set[int]], plan: dict[int, list[int]]
) -> None:
    """Adds the target's step after those of its premises. Lemmas that cover more facts are kept first."""
    if target in plan or rests_on[target] == {target}:
        return
    # A lemma must rest on fewer facts than its target, or two lemmas could be derived from each other.
    pool = [number for number, facts in rests_on.items() if facts < rests_on[target]]
    premises = solver.shrunk(sorted(pool, key=lambda number: len(rests_on[number])), [total + target])
    for premise in premises:
        _expand(premise, total, solver, rests_on, plan)
    plan[target] = premises


def _lemmas(given: Sequence[str], goal: str) -> list[str]:
    """The simple statements that follow from the facts, about what they name or about the goal's subject."""
    argument = Argument(given, goal)
    candidates = dict(islice(_candidates(argument), 4 * MOST_LEMMAS))
    count, style = len(given), Style(given, goal)
    with theory([*argument.premises, *map(Not, candidates)], argument.background) as solver:
        following = [
            words
            for number, words in enumerate(candidates.values(), count)
            if solver.consistent([*range(count), number]) is False
        ]
    return list(dict.fromkeys(map(style.written, following)))[:MOST_LEMMAS]


def _candidates(argument: Argument) -> Iterator[tuple[Formula, Words]]:
    names = list({name: name for reading in argument.readings for name in reading.names.values()}.values())
    # Among many names, only those of the goal are worth a chain of comparisons or relations.
    starts = names if len(names) <= 5 else list(argument.readings[-1].names.values())[:1]
    has_denial = any(map(has_negation, argument.stated))
    seen = set()
    for formula in argument.premises:
        for leaf, _ in leaves(formula):
            if leaf in seen:
                continue
            seen.add(leaf)
            for negated in (False, True) if has_denial else (False,):
                yield from _about_names(leaf, starts, names, negated)
                yield from _about_kind(leaf, argument, negated)


def _about_names(
    leaf: Formula, starts: list[Name], names: list[Name], negated: bool
) -> Iterator[tuple[Formula, Words]]:
    if isinstance(leaf, Atom) and isinstance(predicate := leaf.predicate, Predicate):
        if predicate.role is Role.STATEMENT:
            if not negated:
                yield leaf, predicate.surface
            return
        if len(leaf.terms) <= 2:
            for terms in _instances(leaf.terms, starts, names, predicate):
                words = _said(
                    predicate.verb, predicate.surface, terms[0].surface, terms[0].plural, terms[1:], negated
                )
                atom = Atom(predicate, terms)
                yield Not(atom) if negated else atom, words
    elif isinstance(leaf, Comparison) and isinstance(leaf.left, Measure) and isinstance(leaf.right, Measure):
        scale = leaf.left.name
        if (
            negated
            or not isinstance(scale, Predicate)
            or scale.role is not Role.MEASURE
            or SLOT not in scale.surface
        ):
            return
        verb = Verb(scale.surface[0], scale.verb.tense)
        for one, other in product(starts, names):
            compared = Comparison(Measure(scale, (one,)), leaf.operator, Measure(scale, (other,)))
            yield compared, _said(verb, scale.surface[1:], one.surface, one.plural, (other,), False)


def _instances(
    terms: tuple[Term, ...], starts: list[Name], names: list[Name], predicate: Predicate
) -> Iterable[tuple[Name, ...]]:
    """A variable may be any name. So may either end of a relation with a preposition, which may chain."""
    if len(terms) == 2 and len(predicate.key) > 1:
        return product(starts, names)
    return product(*([term] if isinstance(term, Name) else names for term in terms))


def _about_kind(leaf: Formula, argument: Argument, negated: bool) -> Iterator[tuple[Formula, Words]]:
    match argument.conclusion:
        case ForAll(variable, Implies(Atom(Predicate() as kind, (_,)) as member, _)) if (
            kind.role is Role.NOUN
        ):
            pass
        case _:
            return
    if (
        not isinstance(leaf, Atom)
        or not isinstance(predicate := leaf.predicate, Predicate)
        or predicate == kind
    ):
        return
    objects = [term for term in leaf.terms if isinstance(term, Name)]
    if not leaf.terms or tuple(objects) != leaf.terms[1:]:
        return
    is_indefinite = argument.readings[-1].words[0] in ("a", "an")
    subject = kind.surface if is_indefinite else ("no" if negated else "every", *kind.surface[1:])
    atom = Atom(predicate, (variable, *leaf.terms[1:]))
    words = _said(predicate.verb, predicate.surface, subject, False, objects, negated and is_indefinite)
    yield ForAll(variable, Implies(member, Not(atom) if negated else atom)), words


def _said(
    verb: Verb, rest: Words, subject: Words, plural: bool, objects: Sequence[Name], negated: bool
) -> Words:
    filling = iter(objects)
    filled = [each for word in rest for each in (next(filling).surface if word == SLOT else (word,))]
    return (
        *subject,
        *conjugated(verb, plural or subject in (("you",), ("they",), ("we",)), negated),
        *filled,
    )
