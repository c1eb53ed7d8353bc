"""Rules about relations, written out for the pairs that they can reach.

Z3 is slow to find a model for a rule such as transitivity, and quick with its instances.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from entailment.formal.formula import Atom, ForAll, Formula, Implies, Not, Term, Variable
from entailment.formal.structure import all_of, leaves


class Rule(NamedTuple):
    """If `first` holds of x and y, and `second` of y and z where there is one, the consequence holds."""

    first: str
    second: str | None
    consequence: str
    is_reversed: bool = False
    """Whether the consequence has its two ends the other way round."""
    is_denied: bool = False

    def of(self, *path: Term) -> Implies:
        conditions = [Atom(self.first, path[:2]), *([Atom(self.second, path[1:])] if self.second else [])]
        ends = (path[-1], path[0]) if self.is_reversed else (path[0], path[-1])
        consequence = Atom(self.consequence, ends)
        return Implies(all_of(conditions), Not(consequence) if self.is_denied else consequence)

    def quantified(self) -> Formula:
        variables = [Variable(name) for name in ("xyz" if self.second else "xy")]
        formula: Formula = self.of(*variables)
        for variable in variables:
            formula = ForAll(variable, formula)
        return formula


def grounded(rules: Sequence[Rule], formulas: Sequence[Formula]) -> list[Formula]:
    """Says as much as the rules do about any of the formulas. Rules stay whole if the pairs are not named."""
    relations = {name for rule in rules for name in (rule.first, rule.second, rule.consequence)}
    stated = [
        leaf
        for formula in formulas
        for leaf, asserted in leaves(formula)
        if asserted and isinstance(leaf, Atom) and leaf.predicate in relations and len(leaf.terms) == 2
    ]
    if any(isinstance(term, Variable) for atom in stated for term in atom.terms):
        return [rule.quantified() for rule in rules]
    # Any chain can be built by adding one stated link at a time, or the converse of one.
    converses = [each.consequence for each in _instances([r for r in rules if not r.second], stated, {})]
    links = defaultdict(list)
    for atom in dict.fromkeys([*stated, *converses]):
        if isinstance(atom, Atom):
            links[atom.predicate, atom.terms[0]].append(atom.terms[1])
    return list(_instances(rules, stated, links))


def _instances(
    rules: Sequence[Rule], stated: Sequence[Atom], links: dict[tuple[str, Term], list[Term]]
) -> Iterator[Implies]:
    waiting = list(dict.fromkeys(stated))
    seen = set(waiting)
    while waiting:
        atom = waiting.pop()
        for rule in (rule for rule in rules if rule.first == atom.predicate):
            ends = [(end,) for end in links.get((rule.second, atom.terms[1]), ())] if rule.second else [()]
            for instance in (rule.of(*atom.terms, *end) for end in ends):
                yield instance
                if isinstance(instance.consequence, Atom) and instance.consequence not in seen:
                    seen.add(instance.consequence)
                    waiting.append(instance.consequence)
