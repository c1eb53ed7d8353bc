"""From a verifier's view of each step, and of the tree as a whole, to one confidence."""

from collections.abc import Sequence
from typing import NamedTuple

from scipy.special import expit, logit

from entailment.inference import Inference, from_leaves, inferences_of
from entailment.tree import Tree
from modeling.lexicon import Lexicon, stems
from reward_servers.models.verifier import EntailmentModel as Verifier
from verifier.negation import denies

WEIGHTS = {  # chosen on EntailmentBank's dev set, with benchmarks/support.py
    "several steps": 1.4,  # among which the policy often errs, even where the facts do give the hypothesis
    "weakest step": 0.2,
    "leaves to hypothesis, directly or by valid steps": 0.6,
    "words that no leaf has": -1.5,
}
SUPPORTED = 0.5


class Verdict(NamedTuple):
    steps: list[float]
    """The probability that each step's premises give its conclusion."""
    confidence: float
    denial: int | None
    """The number of a fact that denies the hypothesis."""


def judge(trees: Sequence[Tree], verifier: Verifier, lexicon: Lexicon) -> list[Verdict]:
    """The trees are pruned. Most have a doubtful step, so it counts more whether their leaves suffice."""
    asked = [[*inferences_of(tree), from_leaves(tree)] for tree in trees]
    distinct = list(dict.fromkeys(one for own in asked for one in own))
    logits, verdicts = dict(zip(distinct, (logit(a[0]) for a in verifier(distinct)), strict=True)), []
    for tree, (*steps, whole) in zip(trees, asked, strict=True):
        own = [logits[step] for step in steps]
        weakest, direct = min(own), logits[whole]
        reach = max(weakest, direct) if weakest > 0 else direct
        signs = (len(own) > 1, weakest, reach, _unexplained(whole, lexicon))
        total = sum(weight * sign for weight, sign in zip(WEIGHTS.values(), signs, strict=True))
        denial = next((n for n, fact in enumerate(tree.facts) if denies(fact, whole.conclusion)), None)
        verdicts.append(Verdict(expit(own).tolist(), float(expit(total)) if denial is None else 0.0, denial))
    return verdicts


def _unexplained(whole: Inference, lexicon: Lexicon) -> float:
    """The share of the hypothesis's words, weighted by rarity."""
    known, wanted = set(stems(" ".join(whole.premises))), stems(whole.conclusion)
    total = sum(map(lexicon.weight, wanted))
    return sum(lexicon.weight(stem) for stem in wanted if stem not in known) / total if total else 0.0
