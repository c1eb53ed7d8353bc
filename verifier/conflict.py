"""Facts that deny what a tree rests on. No tree outweighs them."""

from entailment.sentences import plain
from entailment.tree import Tree
from verifier.negation import denies


def denied_by(tree: Tree) -> tuple[int, ...]:
    """A fact that is a leaf or a conclusion with a "not" more or less, and the facts behind that one."""
    count, sentences = len(tree.facts), list(map(plain, tree.sentences))
    for claim in (*reversed(range(count, len(sentences))), *sorted(tree.leaves[-1])):
        for fact in range(count):
            if denies(sentences[fact], sentences[claim]):
                return tuple(sorted({fact, *tree.leaves[claim]}))
    return ()
