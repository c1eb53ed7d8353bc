"""The most generous reading of a step. What fails even then is a fallacy."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from itertools import permutations

from entailment.formal.formula import (
    And,
    Atom,
    Comparison,
    Exists,
    ForAll,
    Formula,
    Implies,
    Measure,
    Not,
    Or,
    Variable,
)
from entailment.formal.solver import consistent
from entailment.formal.structure import Leaf, applications, leaves, renamed, rewritten
from reward_servers.logic.english.amounts import UNITS
from reward_servers.logic.english.argument import Argument
from reward_servers.logic.english.background import background
from reward_servers.logic.english.kinship import content
from reward_servers.logic.english.lexicon import is_known
from reward_servers.logic.english.reading import Reading
from reward_servers.logic.english.relations import relation_rules
from reward_servers.logic.english.scales import aligned
from reward_servers.logic.english.symbols import PERSON, Predicate, Role
from reward_servers.logic.english.tenses import tenseless
from reward_servers.logic.words import word_set

X = Variable("x")
MOST_PARAPHRASES = 20
"""Each costs a call of the solver. A step of five relations has no more."""
_BROAD = word_set("object item substance animal organism")
"""That something is one of these often goes unsaid."""
_SOMEONE = re.compile(r"some(?:one|body|thing) (?:who|that|which) ")


def may_follow(argument: Argument) -> bool:
    """Whether the conclusion follows once tense is ignored, "either" excludes, and no kind is empty.

    A relation that one sentence alone uses may also be another's paraphrase, as "inside" is of "in".
    """
    readings = argument.readings
    predicates = [name for reading in readings for name in reading.predicates.values()]
    strongest = [*(reading.strongest for reading in readings[:-1]), Not(_weakest(readings[-1]))]
    stated = [
        rewritten(formula, _in_whole_numbers)
        for formula in aligned([renamed(each, tenseless) for each in strongest])
    ]
    asserted = {
        leaf.predicate
        for reading in readings
        for leaf, sign in leaves(reading.formula)
        if sign and isinstance(leaf, Atom)
    }
    broad = {name for name in predicates if name == PERSON or (name in _BROAD and name not in asserted)}
    granted: list[Formula] = [ForAll(X, Atom(name, (X,))) for name in sorted(broad)]
    if _says_that_some(readings[-1].formula) or _has_open_condition(argument):
        nouns = {tenseless(name) for name in predicates if name.role is Role.NOUN and "_" not in name.key}
        granted += [Exists(X, Atom(noun, (X,))) for noun in sorted(nouns)]
    versions = [[renamed(each, same) for each in stated] for same in _paraphrases(stated)]
    if granted or stated != [*argument.premises, Not(argument.conclusion)]:
        versions.append(stated)
    if not versions:
        return False
    known = [*background(readings), *(rule.quantified() for rule in relation_rules(readings))]
    granted += (renamed(each, tenseless) for each in known)
    return any(consistent([*version, *granted]) is not True for version in versions)


def _paraphrases(stated: Sequence[Formula]) -> Sequence[Callable[[str], str]]:
    """Each renames a relation of real words, which only one sentence uses, to one of another sentence."""
    used = [{name for name, terms in applications(each) if len(terms) == 2} for each in stated]
    uses = Counter(
        name
        for own in used
        for name in own
        if isinstance(name, Predicate) and all(map(is_known, content(name)))
    )
    return [
        partial(_in_place_of, lone, other)
        for lone, other in permutations(sorted(uses), 2)
        if uses[lone] == 1 and not any({lone, other} <= own for own in used)
    ][:MOST_PARAPHRASES]


def _in_place_of(old: Predicate, new: Predicate, name: str) -> str:
    return new if name == old else name


def _weakest(conclusion: Reading) -> Formula:
    """Though "someone who sings is a nurse" is read as a rule, it may be meant of one singer."""
    match conclusion.formula:
        case ForAll(variable, Implies(kind, said)) if _SOMEONE.match(" ".join(conclusion.words)):
            return Or((conclusion.formula, Exists(variable, And((kind, said)))))
    return conclusion.formula


def _says_that_some(formula: Formula) -> bool:
    return isinstance(formula, Exists) or (isinstance(formula, Not) and isinstance(formula.body, ForAll))


def _has_open_condition(argument: Argument) -> bool:
    """As in "if a guest smokes, the alarm rings", which "a guest smokes" is meant to set off."""
    return any(
        reading.words[:1] != ("every",)
        and not {"if", "when", "unless"}.isdisjoint(reading.words)
        and reading.names
        for reading in argument.readings
    )


def _in_whole_numbers(leaf: Leaf) -> Formula:
    """Of things that are counted, more than two is at least three."""
    if not (
        isinstance(leaf, Comparison) and isinstance(leaf.left, Measure) and isinstance(leaf.right, Fraction)
    ):
        return leaf
    name = leaf.left.name
    unit = next((word[1:] for word in getattr(name, "key", ()) if word.startswith("#")), "")
    is_time = isinstance(name, Predicate) and name.role is Role.TIME
    is_count = is_time or name in ("age #", "value #") or (unit and unit not in UNITS)
    if not is_count or leaf.right.denominator != 1 or leaf.operator not in ("<", ">"):
        return leaf
    if leaf.operator == ">":
        return Comparison(leaf.left, ">=", leaf.right + 1)
    return Comparison(leaf.left, "<=", leaf.right - 1)
