"""Single steps with exact labels: valid ones, each beside a near miss in the same words."""

import re
from collections import Counter
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from entailment.generated.forms import Form, forms
from entailment.generated.grammar import sentence
from entailment.generated.lexicon import Lexicon
from entailment.generated.near_misses import LITERAL_SORTS, Step, near_misses
from entailment.generated.resources import check_split
from entailment.generated.statement import (
    idle_premises,
    negated,
    sort_of,
    substituted,
    symbols,
    valid_if_inhabited,
    verdict,
)
from entailment.negations import NEGATIONS

EXTRA_PREMISE = 0.17
MAX_PREMISES = 4
MAX_LEAD = 6
CHANGE_WEIGHTS = {"link skipped": 2.0, "rule reversed": 2.0, "wrong side": 5.0, "premise lost": 0.7}
CHANGE_WEIGHTS |= {
    "negation added": 1.7,
    "negation lost": 2.5,
    "and/or swapped": 3.0,
    "arguments swapped": 2.0,
}
NEGATION = re.compile(rf"\b(?:{'|'.join(NEGATIONS)}|cannot|false|untrue)\b", re.IGNORECASE)


class LabelledStep(NamedTuple):
    premises: tuple[str, ...]
    conclusion: str
    verdict: str
    """`valid`, `invalid` if the premises contradict the conclusion, or `unknown`."""
    form: str
    change: str
    """The kind of near miss. Empty for a valid step."""
    idle: tuple[int, ...] = ()
    """The positions of premises that a valid step does not need."""


def generate_steps(count: int, rng: Random, split: str = "train") -> list[LabelledStep]:
    """About half are valid, whatever their number of premises, their negations and their quantifiers."""
    check_split(split)
    steps: list[LabelledStep] = []
    lead: Counter[tuple[int, int, bool, bool]] = Counter()
    weights = [form.weight for form in forms(split)]
    while len(steps) < count:
        for step, existential in _siblings(rng.choices(forms(split), weights)[0], split, rng):
            negations = sum(bool(NEGATION.search(premise)) for premise in step.premises)
            look = len(step.premises), negations, bool(NEGATION.search(step.conclusion)), existential
            sign = 1 if step.verdict == "valid" else -1
            # A step is dropped if its label already leads among the steps that look like it.
            if sign * lead[look] < MAX_LEAD:
                lead[look] += sign
                steps.append(step)
    return steps[:count]


def _siblings(form: Form, split: str, rng: Random) -> Iterator[tuple[LabelledStep, bool]]:
    """A valid step and one of its near misses, each with whether a premise says "some"."""
    literals = [symbol for symbol in symbols(form.step) if sort_of(symbol) in LITERAL_SORTS]
    flipped = {one: negated(one) for one in literals if sort_of(one) != "kind" and rng.random() < 0.17}
    valid = tuple(substituted(statement, flipped) for statement in form.step)
    extra = _extra_premise(valid, rng) if len(valid) <= MAX_PREMISES and rng.random() < EXTRA_PREMISE else ()
    if verdict((*extra, *valid[:-1]), valid[-1]) != "valid" or not (miss := _near_miss(valid, extra, rng)):
        return
    change, spoiled, label = miss
    lexicon = Lexicon([*valid, *spoiled, *extra], split, rng)
    # A changed statement is worded from the seed of the one that it replaces, so that little else changes.
    seeds = [rng.random() for _ in range(len(valid) + 1)]
    order = {seed: rng.random() for seed in seeds}
    for step, answer, kind in [(valid, "valid", ""), (spoiled, label, change)]:
        own = [valid.index(one) if one in valid[:-1] else place for place, one in enumerate(step[:-1])]
        seeded = [(one, seeds[place]) for one, place in zip(step, own, strict=False)]
        seeded = sorted(seeded + [(one, seeds[-2]) for one in extra], key=lambda pair: order[pair[1]])
        premises = tuple(one for one, _ in seeded)
        texts = [
            sentence(one, lexicon, split, Random(seed)) for one, seed in [*seeded, (step[-1], seeds[-1])]
        ]
        if None in texts or len(set(texts)) < len(texts):
            return
        *said, conclusion = map(str, texts)
        idle = idle_premises(premises, step[-1]) if extra and not kind else ()
        existential = any(one[0] == "some" for one in premises)
        yield LabelledStep(tuple(said), conclusion, answer, form.name, kind, idle), existential


def _near_miss(valid: Step, extra: Step, rng: Random) -> tuple[str, Step, str] | None:
    options = near_misses(valid)
    for change in rng.choices(list(options), [CHANGE_WEIGHTS.get(one, 1.0) for one in options], k=6):
        step = rng.choice(options[change])
        premises = (*extra, *step[:-1])
        label = verdict(premises, step[-1])
        if label in ("invalid", "unknown") and not valid_if_inhabited(premises, step[-1]):
            return change, step, label
    return None


def _extra_premise(step: Step, rng: Random) -> Step:
    """A premise in parallel to one of the step's own, about another name or in another word."""
    premise = rng.choice(step[:-1])
    options = [symbol for symbol in symbols([premise]) if sort_of(symbol) not in ("value", "amount")]
    chosen = rng.sample(options, rng.randint(1, min(2, len(options))))
    return (substituted(premise, {symbol: f"{symbol}'" for symbol in chosen}),)
