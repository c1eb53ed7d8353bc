"""A fact that is the hypothesis with a "not" more or less. No tree outweighs it."""

import re

from entailment.tree import Tree
from modeling.lexicon import stems

NEGATION = re.compile(r"\b(?:not|no|never|cannot|\w+n['’]t)\b", re.IGNORECASE)


def denial_in(tree: Tree) -> int | None:
    words, negated = _claim(tree.steps[-1].conclusion)
    return next(
        (n for n, fact in enumerate(tree.facts) if words and _claim(fact) == (words, not negated)), None
    )


def _claim(sentence: str) -> tuple[tuple[str, ...], bool]:
    rest, negations = NEGATION.subn(" ", sentence)
    return stems(rest), negations % 2 == 1
