"""EntailmentBank's proof notation: `sent1 & sent2 -> int1: text; int1 & sent3 -> hypothesis;`."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from entailment.errors import InputError, require
from entailment.tree import Step, Tree

ROOT = "hypothesis"
STEP = re.compile(r"(?P<premises>[^:]+?)->\s*(?P<name>\w+)\s*(?::(?P<text>.*))?", re.DOTALL)
RESERVED = re.compile(r"[;:]|\[STEP\]|\$\w+\$")
"""What the official scorer would take for structure, were it inside a conclusion."""


class WrittenStep(NamedTuple):
    premises: tuple[str, ...]
    name: str
    text: str


def read_proof(proof: str, facts: Collection[str]) -> list[WrittenStep]:
    """The steps of a proof that ends in the hypothesis, or an `InputError` that names its first flaw."""
    known = set(facts)
    steps: list[WrittenStep] = []
    for part in filter(None, map(str.strip, proof.split(";"))):
        match = STEP.fullmatch(part)
        if not match:
            raise InputError(f"{part[:60]!r} is not a step such as 'sent1 & sent2 -> int1: text'")
        premises = tuple(name.strip() for name in re.split("[&,]", match["premises"]))
        name, text = match["name"], (match["text"] or "").strip()
        require(ROOT not in known, "a step follows the hypothesis")
        for premise in premises:
            require(premise in known, f"{premise[:60]!r} is neither a fact nor an earlier conclusion")
        require(name not in known, f"{name} is defined twice")
        require("sent" not in name, f"{name} is a name for a fact, not for a conclusion")
        require(text or name == ROOT, f"{name} has no text")
        require(":" not in text, f"the text of {name} holds a colon")
        known.add(name)
        steps.append(WrittenStep(premises, name, text))
    require(steps, "the proof is empty")
    require(ROOT in known, "the proof does not end in '-> hypothesis'")
    return steps


def tree_of(steps: Sequence[WrittenStep], facts: Mapping[str, str], hypothesis: str) -> Tree:
    numbers = {name: number for number, name in enumerate([*facts, *(step.name for step in steps)])}
    own = (
        Step(tuple(sorted({numbers[one] for one in premises})), hypothesis if name == ROOT else text)
        for premises, name, text in steps
    )
    return Tree(tuple(facts.values()), tuple(own))


def write_proof(steps: Iterable[WrittenStep]) -> str:
    """One line that reads back as the same steps, whatever the conclusions hold."""
    parts = []
    for premises, name, text in steps:
        safe = " ".join(RESERVED.sub(",", text).split()) or "?"
        parts.append(f"{' & '.join(premises)} -> {name}" + ("" if name == ROOT else f": {safe}") + ";")
    return " ".join(parts)


def proof_of(tree: Tree, labels: Sequence[str]) -> str:
    return write_proof(written_proof(tree, labels))


def written_proof(tree: Tree, labels: Sequence[str]) -> list[WrittenStep]:
    """Less any unconnected steps. `labels` names each fact."""
    steps = tree.pruned().steps
    names = [*labels, *(f"int{number}" for number in range(1, len(steps))), ROOT]
    return [
        WrittenStep(tuple(names[premise] for premise in step.premises), name, step.conclusion)
        for name, step in zip(names[len(labels) :], steps, strict=True)
    ]
