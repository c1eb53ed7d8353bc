"""A step in its own words, apart from any tree."""

from typing import NamedTuple

from entailment.tree import Tree


class Inference(NamedTuple):
    premises: tuple[str, ...]
    conclusion: str


def inferences_of(tree: Tree) -> list[Inference]:
    sentences = tree.sentences
    return [Inference(tuple(sentences[p] for p in step.premises), step.conclusion) for step in tree.steps]


def from_leaves(tree: Tree) -> Inference:
    """The whole tree as one step."""
    return Inference(tuple(tree.facts[leaf] for leaf in sorted(tree.leaves[-1])), tree.steps[-1].conclusion)
