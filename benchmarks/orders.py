"""`python -m benchmarks.orders`: policies side by side, on Tasks 1 and 2 with the facts in several orders.

A greedy tree can turn on the order of the facts, which adds about as much noise as PPO changes.
"""

import argparse
from dataclasses import replace
from pathlib import Path
from random import Random

from actors.rollout import greedy
from actors.stopping import stop_rule
from configs.loading import load_config
from configs.schema import Config
from entailment.metrics import Result, mean_of
from modeling.manifest import model_folder
from modeling.memory import keep_heap
from policy.storage import load_for_inference
from reward_servers.models.loading import LocalModels
from treeward.reports.metric_tables import Heading, metric_table
from treeward.reports.table import markdown
from treeward.runs.outcome import checkpoint_in, with_checkpoint
from treeward.runs.scoring import Scorer
from treeward.training.results import score_proofs

TASKS, ORDERS = (1, 2), 3


def measured(model: Path, config: Config) -> dict[int, list[Result]]:
    """For each task, each problem's mean over the orders."""
    policy, rng = (
        load_for_inference(model, config.policy.device, config.policy.precision),
        Random(config.seed),
    )
    stop = stop_rule(config.rollout, LocalModels(config.models))
    scorer, results = Scorer(config.scoring), {}
    for task in TASKS:
        split, scores = replace(config.data, task=task).load(config.data.split), []
        for _ in range(ORDERS):
            problems = [problem.shuffled(rng) for problem in split.problems]
            trees = greedy(policy, [problem.start for problem in problems], config.rollout, stop)
            proofs = [problem.proof(tree.pruned()) for problem, tree in zip(problems, trees, strict=True)]
            scores.append(score_proofs(proofs, split, scorer))
        results[task] = list(map(mean_of, zip(*scores, strict=True)))
    return results


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.orders", description=__doc__)
    parser.add_argument("--model", action="append", required=True, help="the first is the baseline")
    parser.add_argument("overrides", nargs="*", metavar="KEY=VALUE", help="such as data.root=")
    args = parser.parse_intermixed_args()
    config = load_config(["data=entailmentbank", *args.overrides])
    keep_heap()
    folders = {model: model_folder(model, "--model", "policy") for model in args.model}
    results = {
        with_checkpoint(model, checkpoint_in(folder)): measured(folder, config)
        for model, folder in folders.items()
    }
    heading = Heading.of(config.data.load(config.data.split), config.scoring.similarity)
    tables = [
        metric_table(replace(heading, task=task), {model: own[task] for model, own in results.items()})
        for task in TASKS
    ]
    both = {model: list(map(mean_of, zip(*own.values(), strict=True))) for model, own in results.items()}
    print(markdown([*tables, replace(metric_table(heading, both), title="The mean of both tasks")]))


if __name__ == "__main__":
    main()
