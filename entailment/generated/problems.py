"""Whole problems: facts, distractors, a hypothesis, its answer and its gold tree."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from random import Random

from entailment.errors import InputError, require
from entailment.generated.derivation import Derivation, derive
from entailment.generated.grammar import sentence
from entailment.generated.lexicon import Lexicon
from entailment.generated.near_misses import edits, opposite
from entailment.generated.resources import check_split
from entailment.generated.statement import (
    Statement,
    negated,
    possible,
    sort_of,
    substituted,
    symbols,
    valid_if_inhabited,
    verdict,
)
from entailment.tree import Step, Tree

ANSWERS = ("supported", "refuted", "unknown")
MAX_DEPTH = 30
MAX_DISTRACTORS = 100
NEGATIVE_HYPOTHESES = 0.3
"""Whatever the answer, so that a negation gives nothing away."""
DISTRACTING = ("rule reversed", "rule inverted", "link skipped", "other name", "condition missing")
ID = re.compile(r"logic-(train|dev|test)-(\d+)-depth(\d+)-distractors(\d+)-(supported|refuted|unknown)")


@dataclass(frozen=True)
class LogicProblem:
    id: str
    """It holds all that `problem_named` needs to make the problem again."""
    facts: tuple[str, ...]
    hypothesis: str
    answer: str
    tree: Tree | None
    """It concludes the hypothesis if that is supported, and its denial if refuted. None if unknown."""
    forms: tuple[str, ...]
    """The form of each step of the tree."""
    lexicon: Lexicon
    statements: dict[str, Statement]
    """What each of these sentences says."""


def generate_problem(
    seed: int, split: str = "train", *, depth: int = 3, distractors: int = 8, answer: str = "supported"
) -> LogicProblem:
    """The facts are consistent, and no proof can do without any leaf of the tree."""
    check_split(split)
    require(seed >= 0, "The seed must not be negative.")
    require(1 <= depth <= MAX_DEPTH, f"The depth must be between 1 and {MAX_DEPTH}.")
    require(0 <= distractors <= MAX_DISTRACTORS, f"There can be 0 to {MAX_DISTRACTORS} distractors.")
    require(answer in ANSWERS, "The answer must be supported, refuted or unknown.")
    name = f"logic-{split}-{seed}-depth{depth}-distractors{distractors}-{answer}"
    rng = Random(name)
    negative = rng.random() < NEGATIVE_HYPOTHESES
    denied = answer == "refuted" or (answer == "unknown" and rng.random() < 0.5)
    while True:
        derivation = derive(
            depth, rng.randrange(depth) // 2 + (rng.random() < 0.2), negative != denied, split, rng
        )
        if not derivation or not (facts := _facts(derivation, distractors, answer == "unknown", rng)):
            continue
        hypothesis = opposite(derivation.root) if denied else derivation.root
        assert hypothesis is not None
        statements = list(dict.fromkeys([*facts, *derivation.depths, hypothesis]))
        lexicon = Lexicon(statements, split, rng)
        texts = {one: text for one in statements if (text := sentence(one, lexicon, split, rng))}
        if len(set(texts.values())) == len(statements):
            break
    tree = None if answer == "unknown" else _tree(derivation, facts, texts)
    forms = tuple(reversed(derivation.forms)) if tree else ()
    said = {text: statement for statement, text in texts.items()}
    return LogicProblem(
        name, tuple(map(texts.__getitem__, facts)), texts[hypothesis], answer, tree, forms, lexicon, said
    )


def problem_named(name: str) -> LogicProblem:
    """The problem that has this id."""
    if not (match := ID.fullmatch(name)):
        raise InputError(f"{name!r} is not the id of a generated logic problem.")
    split, seed, depth, distractors, answer = match.groups()
    return generate_problem(int(seed), split, depth=int(depth), distractors=int(distractors), answer=answer)


def _facts(derivation: Derivation, distractors: int, spoiled: bool, rng: Random) -> list[Statement] | None:
    """In random order. If `spoiled`, one leaf is changed, so that neither the root nor its denial follows."""
    root, leaves = derivation.root, derivation.leaves

    def is_open(facts: list[Statement]) -> bool:
        assumed = any(valid_if_inhabited(tuple(facts), one) for one in (root, opposite(root) or root))
        return not assumed and verdict(facts, root) == "unknown"

    def needs_every_leaf(facts: list[Statement]) -> bool:
        without = ((*(fact for fact in facts if fact != leaf), negated(root)) for leaf in leaves)
        return bool(possible(tuple(facts))) and all(map(possible, without))

    facts, acceptable = list(leaves), is_open if spoiled else needs_every_leaf
    if spoiled:
        place = rng.randrange(len(facts))
        facts[place] = rng.choice(list(edits(facts[place])))[1]
    if len(set(facts)) < len(facts) or not acceptable(facts):
        return None
    size = len(facts) + distractors
    offers = (one for one in _distractors(leaves, rng) if one not in facts and one not in derivation.depths)
    while len(facts) < size:
        facts += _admitted(
            facts, list(dict.fromkeys(next(offers) for _ in range(size - len(facts)))), acceptable
        )
    return rng.sample(facts, len(facts))


def _admitted(
    facts: list[Statement], offers: list[Statement], acceptable: Callable[[list[Statement]], bool]
) -> list[Statement]:
    """Most offers are harmless, so they are tried together and halved only on a refusal."""
    if acceptable(facts + offers):
        return offers
    if len(offers) == 1:
        return []
    first = _admitted(facts, offers[: len(offers) // 2], acceptable)
    return first + _admitted(facts + first, offers[len(offers) // 2 :], acceptable)


def _distractors(leaves: list[Statement], rng: Random) -> Iterator[Statement]:
    """Near misses of single leaves, and runs of leaves that are retold about other names and words."""
    open_symbols = [symbol for symbol in symbols(leaves) if sort_of(symbol) not in ("value", "amount")]
    mark = ""
    while True:
        mark += "'"
        for _ in range(3):
            start = rng.randrange(len(leaves))
            if options := [edited for change, edited in edits(leaves[start]) if change in DISTRACTING]:
                yield rng.choice(options)
            others: dict[str, Statement] = {one: one + mark for one in open_symbols if rng.random() < 0.6}
            yield from (substituted(leaf, others) for leaf in leaves[start : start + rng.randint(1, 3)])


def _tree(derivation: Derivation, facts: list[Statement], texts: dict[Statement, str]) -> Tree:
    steps = derivation.steps[::-1]
    numbers = {statement: number for number, statement in enumerate([*facts, *(step[-1] for step in steps)])}
    return Tree(
        tuple(texts[fact] for fact in facts),
        tuple(Step(tuple(sorted(numbers[one] for one in step[:-1])), texts[step[-1]]) for step in steps),
    )
