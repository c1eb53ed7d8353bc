"""From a verifier's view of each step, and of the tree as a whole, to one confidence."""

from collections.abc import Sequence
from typing import NamedTuple

from scipy.special import expit

from entailment.tree import Tree
from modeling.lexicon import Lexicon, stems
from search.verifier.model import Inference, Verifier

WEIGHTS = {  # by logistic regression on EntailmentBank's dev set: see benchmarks/support.py
    "constant": 1.0,
    "weakest step": 0.5,
    "leaves to hypothesis": 0.5,
    "words that no leaf has": -3.0,
}
SUPPORTED = 0.5


class Verdict(NamedTuple):
    steps: list[float]
    """The probability that each step's premises give its conclusion."""
    signs: dict[str, float]

    @property
    def confidence(self) -> float:
        return float(expit(sum(WEIGHTS[name] * value for name, value in self.signs.items())))


def judge(trees: Sequence[Tree], verifier: Verifier, lexicon: Lexicon) -> list[Verdict]:
    """The trees are pruned. The policy's conclusions can smuggle in a hypothesis, so the leaves count too."""
    asked = [_inferences(tree) for tree in trees]
    distinct = list(dict.fromkeys(one for own in asked for one in own))
    logits, verdicts = dict(zip(distinct, verifier(distinct), strict=True)), []
    for *steps, whole in asked:
        own = [logits[step] for step in steps]
        signs = (1.0, min(own), logits[whole], _unexplained(whole, lexicon))
        verdicts.append(Verdict(expit(own).tolist(), dict(zip(WEIGHTS, signs, strict=True))))
    return verdicts


def _inferences(tree: Tree) -> list[Inference]:
    steps = [
        Inference(tuple(tree.sentences[p] for p in step.premises), step.conclusion) for step in tree.steps
    ]
    return [
        *steps,
        Inference(tuple(tree.facts[leaf] for leaf in sorted(tree.leaves[-1])), steps[-1].conclusion),
    ]


def _unexplained(whole: Inference, lexicon: Lexicon) -> float:
    """The share of the hypothesis's words, weighted by rarity."""
    known, wanted = set(stems(" ".join(whole.premises))), stems(whole.conclusion)
    total = sum(map(lexicon.weight, wanted))
    return sum(lexicon.weight(stem) for stem in wanted if stem not in known) / total if total else 0.0
