"""What many facts say of a hypothesis, even where some of them clash."""

from collections.abc import Sequence
from typing import NamedTuple

from entailment.formal.formula import Formula, Not
from entailment.formal.solver import Theory, theory
from entailment.formal.structure import applications
from entailment.tree import Step
from reward_servers.logic.english.argument import Argument
from reward_servers.logic.english.decision import Outcome, canonical_order, decide
from reward_servers.logic.english.lemmas import split
from reward_servers.logic.english.wording import denial_of, outright_denial

ATTEMPTS = 24
"""How many ways of leaving clashing facts out are tried for one question."""


class Derivation(NamedTuple):
    outcome: Outcome
    """Never FALLACY."""
    used: tuple[int, ...] = ()
    """The facts of the proof or the refutation, or those that clash."""
    steps: tuple[Step, ...] = ()
    """Numbered as in a `Tree` over all the facts. The last concludes the hypothesis, or its denial."""


def derive(facts: Sequence[str], hypothesis: str) -> Derivation:
    order = canonical_order(facts)
    outcome, found = _outcome(Argument([facts[number] for number in order], hypothesis))
    used = [order[number] for number in found]
    if outcome in (Outcome.OPEN, Outcome.CONTRADICTORY):
        return Derivation(outcome, tuple(sorted(used)))
    goals = (
        [hypothesis] if outcome is Outcome.PROVED else [denial_of(hypothesis), outright_denial(hypothesis)]
    )
    for goal in goals:
        # The facts that were left out may have changed how these are read, so they are read again alone.
        decision = decide([facts[number] for number in used], goal)
        if decision.outcome is Outcome.PROVED:
            needed = [used[number] for number in decision.used]
            return Derivation(outcome, tuple(sorted(needed)), split(facts, needed, goal))
    return Derivation(Outcome.OPEN)


def _outcome(argument: Argument) -> tuple[Outcome, list[int]]:
    if not argument.readings[-1].words or not argument.is_connected:
        return Outcome.OPEN, []
    count, relevant = len(argument.premises), _relevant(argument)
    denied, affirmed, instance = range(count, count + 3)
    claims = [Not(argument.conclusion), argument.conclusion, argument.instance]
    with theory([*argument.premises, *claims], argument.background) as solver:
        proof = _support(solver, relevant, [denied], [instance])
        refutation = _support(solver, relevant, [affirmed, instance], [instance])
        if proof and refutation and argument.is_true_clash(clash := sorted({*proof, *refutation})):
            return Outcome.CONTRADICTORY, clash
        if not (used := proof or refutation):
            return Outcome.OPEN, []
        if solver.consistent([*relevant, instance]) is False:
            for fact in used:
                against = _support(solver, [other for other in relevant if other != fact], [fact], [])
                if against and argument.is_true_clash([fact, *against]):
                    return Outcome.CONTRADICTORY, [fact, *against]
    return Outcome.PROVED if proof else Outcome.REFUTED, used


def _relevant(argument: Argument) -> list[int]:
    """The facts that a chain of shared predicates joins to the hypothesis."""

    def predicates(formula: Formula) -> set[str]:
        return {name for name, _ in applications(formula)}

    waiting = dict(enumerate(map(predicates, (*argument.premises, *argument.background))))
    reached, found = predicates(argument.conclusion), []
    while joined := [number for number, names in waiting.items() if names & reached]:
        found += joined
        reached.update(*(waiting.pop(number) for number in joined))
    return sorted(number for number in found if number < len(argument.premises))


def _support(solver: Theory, facts: list[int], against: list[int], assumed: list[int]) -> list[int] | None:
    """A few facts that can be true together with `assumed`, but not with `against`."""
    waiting = [facts]
    tried: set[tuple[int, ...]] = set()
    while waiting and len(tried) < ATTEMPTS:
        subset = waiting.pop()
        if tuple(subset) in tried:
            continue
        tried.add(tuple(subset))
        if not (core := solver.conflict(subset, against)):
            continue
        if solver.consistent([*core, *assumed]):
            return core
        # These facts clash among themselves, so a real proof must do without one of them.
        waiting += [[fact for fact in subset if fact != dropped] for dropped in core]
    return None
