"""A proof as nested sentences, from the hypothesis down, for drawing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from entailment.notation import ROOT, WrittenStep


@dataclass(frozen=True)
class Node:
    name: str
    text: str
    step: int | None = None
    """Which step concludes it. A fact has none."""
    premises: tuple["Node", ...] = ()
    """A conclusion that is used again has them only the first time."""


def outline(hypothesis: str, facts: Mapping[str, str], proof: Sequence[WrittenStep]) -> Node:
    numbers, drawn = {step.name: number for number, step in enumerate(proof)}, set()

    def node(name: str) -> Node:
        if name not in numbers:
            return Node(name, facts[name])
        premises, _, text = proof[numbers[name]]
        below = () if name in drawn else tuple(map(node, premises))
        drawn.add(name)
        return Node(name, hypothesis if name == ROOT else text, numbers[name], below)

    return node(ROOT)
