"""`python -m benchmarks.support`: what `prove` answers to true problems, and to damaged copies of them."""

import argparse
from collections import Counter
from collections.abc import Sequence
from random import Random

from configs.loading import load_config
from entailment.inference import Inference
from entailment.problem import Problem
from treeward.proving.explanation import Answer
from treeward.proving.prover import Prover
from treeward.proving.question import Question
from verifier.negation import negated
from verifier.training.damage import change_word

KINDS = ("true", "negated", "swapped", "borrowed word", "leaf removed", "all leaves removed")


def variants(problem: Problem, others: Sequence[Problem], rng: Random, few: bool) -> dict[str, Question]:
    """With `few`, the facts are just the leaves and two unrelated ones, as a user might type them."""
    hypothesis = problem.hypothesis
    leaves = sorted(problem.gold.facts[leaf] for leaf in problem.gold.leaves[-1])
    stranger, donor = rng.sample([one for one in others if one.hypothesis != hypothesis], 2)
    lost = rng.choice(leaves)
    facts = [*leaves, *rng.sample(donor.facts, 2)] if few else problem.facts
    spare = [fact for fact in facts if fact not in leaves]
    changed = change_word(Inference(tuple(leaves), hypothesis), spare, rng)
    made = (
        (hypothesis, facts),
        (negated(hypothesis), facts),
        (stranger.hypothesis, facts),
        (changed.conclusion, facts) if changed else ("", ()),
        (hypothesis, [fact for fact in facts if fact != lost]),
        (hypothesis, spare),
    )
    return {kind: Question.of(*own) for kind, own in zip(KINDS, made, strict=True) if own[1]}


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.support", description=__doc__)
    parser.add_argument("--verifier", metavar="FOLDER")
    parser.add_argument("--few", action="store_true", help="only the leaves, and two unrelated facts")
    parser.add_argument("--only", action="append", choices=KINDS)
    parser.add_argument("overrides", nargs="*", metavar="KEY=VALUE", help="such as data.task=2 or model=")
    args = parser.parse_intermixed_args()
    config = load_config(["data=entailmentbank", *args.overrides])
    problems, rng = config.data.load(config.data.split).problems, Random(config.seed)
    made, prover = (
        [variants(one, problems, rng, args.few) for one in problems],
        Prover(config.model, verifier=args.verifier),
    )
    for kind in args.only or KINDS:
        answers = Counter(one.answer for one in prover.answer([own[kind] for own in made if kind in own]))
        shares = (f"{answers[answer] / answers.total():.1%} {answer}" for answer in Answer)
        print(f"{kind}, {answers.total()} problems: {', '.join(shares)}", flush=True)


if __name__ == "__main__":
    main()
