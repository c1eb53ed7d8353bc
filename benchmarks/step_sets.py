"""Labelled steps and chains from other people's data, none of which the verifier has learned from."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import Any

from entailment.generated.steps import generate_steps
from entailment.inference import Inference
from entailment.reading.records import read_records
from entailment.reading.steps import read_steps

type StepSet = tuple[list[Inference], list[Inference]]
"""The valid steps, and the invalid ones."""
type Row = dict[str, Any]


def step_sets(folder: Path, split: str, count: int, rng: Random) -> Iterator[tuple[str, StepSet]]:
    rows = prontoqa(folder)
    links = [(row, step) for row in rows for step in _links(row["chain"])]
    links = rng.sample(links, min(count, len(links)))
    valid = [step for _, step in links]
    yield "PrOntoQA, against reversed rules", (valid, [_reversed(step) for step in valid])
    yield (
        "PrOntoQA, against skipped links",
        (valid, [_skipping(step, row["chain"], rng) for row, step in links]),
    )
    generated = generate_steps(2 * count, rng, split)
    right, wrong = (
        [Inference(*one[:2]) for one in generated if (one.verdict == "valid") is kind]
        for kind in (True, False)
    )
    yield f"generated forms and their near misses, {split} wordings", (right, wrong)
    for name, file in (("QASC dev", "qasc_dev.jsonl"), ("eQASC", "eqasc_perturbed.jsonl")):
        steps = [step for step, _ in read_steps(folder / file)]
        chosen = rng.sample(steps, min(count, len(steps)))
        yield (
            f"{name}, against a replaced premise",
            (chosen, [_replaced(step, steps, rng) for step in chosen]),
        )


def prontoqa(folder: Path) -> list[Row]:
    return [row for _, row in read_records(folder / "prontoqa.jsonl")]


def spoiled_chain(row: Row, rng: Random) -> tuple[list[str], int | None]:
    """The chain as it is, or with a conclusion negated, or with a rule that is no fact; and that place."""
    chain, kind = list(row["chain"]), rng.choice(("none", "conclusion", "rule"))
    if kind == "none":
        return chain, None
    place = rng.randrange(2, len(chain) - 1, 2)
    if kind == "conclusion":
        chain[place] = chain[place].replace(" is ", " is not ")
        return chain, place
    chain[place - 1] = f"Every {_kind(chain[place])} is a {_kind(chain[place - 2])}."
    return chain, place - 1


def _links(chain: Sequence[str]) -> list[Inference]:
    """A chain is a fact, a rule, a conclusion, a rule, and so on."""
    return [Inference((chain[n], chain[n + 1]), chain[n + 2]) for n in range(0, len(chain) - 2, 2)]


def _kind(sentence: str) -> str:
    return sentence.rstrip(".").split()[-1]


def _reversed(step: Inference) -> Inference:
    fact, rule = step.premises
    return Inference((step.conclusion, rule), fact)


def _skipping(step: Inference, chain: Sequence[str], rng: Random) -> Inference:
    fact = rng.choice([one for one in chain[:-1:2] if one not in (step.premises[0], step.conclusion)])
    return step._replace(premises=(fact, step.premises[1]))


def _replaced(step: Inference, others: Sequence[Inference], rng: Random) -> Inference:
    foreign = rng.choice([one for one in rng.sample(others, 20) if not {*one.premises} & {*step.premises}])
    return step._replace(premises=(rng.choice(step.premises), rng.choice(foreign.premises)))
