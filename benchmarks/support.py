"""`python -m benchmarks.support`: how often `prove` refuses true problems, and damaged copies of them."""

import argparse
from collections.abc import Sequence
from random import Random

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_expit

from configs.loading import load_config
from entailment.problem import Problem
from search.verifier.damage import negated
from search.verifier.verdict import SUPPORTED, WEIGHTS
from treeward.prover import Prover
from treeward.question import Question

TRUE, FALSE_REFUSALS = "true", 0.1


def variants(problem: Problem, others: Sequence[Problem], rng: Random) -> dict[str, Question]:
    hypothesis, facts = problem.hypothesis, problem.facts
    leaves = sorted(problem.gold.facts[leaf] for leaf in problem.gold.leaves[-1])
    stranger, lost = rng.choice([one for one in others if one.hypothesis != hypothesis]), rng.choice(leaves)
    made = {
        TRUE: (hypothesis, facts),
        "negated hypothesis": (negated(hypothesis), facts),
        "swapped hypothesis": (stranger.hypothesis, facts),
        "one leaf removed": (hypothesis, [fact for fact in facts if fact != lost]),
        "all leaves removed": (hypothesis, [fact for fact in facts if fact not in leaves]),
    }
    return {kind: Question.of(*own) for kind, own in made.items() if own[1]}


def fitted(signs: dict[str, np.ndarray]) -> np.ndarray:
    """Logistic regression, shifted so that a confidence of one half refuses a tenth of the true problems."""
    true, false = signs[TRUE], np.concatenate([own for kind, own in signs.items() if kind != TRUE])

    def loss(weights: np.ndarray) -> float:
        return -log_expit(true @ weights).mean() - log_expit(-false @ weights).mean()

    weights = minimize(loss, np.zeros(len(WEIGHTS))).x
    weights[0] -= np.quantile(true @ weights, FALSE_REFUSALS)
    return weights


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.support", description=__doc__)
    parser.add_argument("--fit", action="store_true", help="also fit the verdict's weights to these problems")
    parser.add_argument("--verifier", metavar="FOLDER")
    parser.add_argument("overrides", nargs="*", metavar="KEY=VALUE", help="such as data.task=2 or model=")
    args = parser.parse_intermixed_args()
    config = load_config(["data=entailmentbank", *args.overrides])
    problems, rng = config.data.load(config.data.split).problems, Random(config.seed)
    made, prover = (
        [variants(one, problems, rng) for one in problems],
        Prover(config.model, verifier=args.verifier),
    )
    signs = {}
    for kind in made[0].keys() | made[-1].keys():
        verdicts = prover.judge(prover.trees([own[kind] for own in made if kind in own]))
        signs[kind] = np.array([list(verdict.signs.values()) for verdict in verdicts])
    columns = {"as shipped": np.array(list(WEIGHTS.values()))} | (
        {"as fitted": fitted(signs)} if args.fit else {}
    )
    for title, weights in columns.items():
        print(f"Refused, {title}: {dict(zip(WEIGHTS, weights.round(2).tolist(), strict=True))}")
        for kind, own in sorted(signs.items()):
            print(f"  {kind}: {np.mean(np.exp(log_expit(own @ weights)) < SUPPORTED):.1%} of {len(own)}")


if __name__ == "__main__":
    main()
