"""`python -m benchmarks.verifier FOLDER`: how well the verifier tells valid steps from invalid ones.

FOLDER holds prontoqa.jsonl, qasc_dev.jsonl and eqasc_perturbed.jsonl, as docs/verifier.md describes them.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path
from random import Random
from statistics import fmean

from actors.config import RolloutConfig
from actors.rollout import greedy
from benchmarks.rewards import auc
from benchmarks.step_sets import prontoqa, spoiled_chain, step_sets
from configs.loading import load_config
from configs.schema import Config
from entailment.inference import Inference, inferences_of
from modeling.manifest import model_folder
from policy.storage import load_for_inference
from reward_servers import natural_logic
from reward_servers.licensed_logic import prove_steps
from reward_servers.models.loading import LocalModels, load_model
from reward_servers.roles import Models, Role
from treeward.proving.argument import Argument
from treeward.proving.question import Question
from treeward.proving.verifying import verified
from treeward.reports.table import Cell, Table
from verifier.step import THRESHOLD, judge_steps

PARTS = ("steps", "chains", "policy")


def steps_table(args: argparse.Namespace, config: Config, models: Models) -> Table:
    """With `--parts`, also the NLI model alone and natural logic alone."""
    judges = {"verifier": lambda steps: [one.p_valid for one in judge_steps(models, steps)]}
    if args.parts:
        model = load_model(Role.VERIFIER, config.models).model  # type: ignore[attr-defined]
        judges["model alone"] = lambda steps: [answer[0] for answer in model(steps)]
        judges["natural logic alone"] = lambda steps: [
            one.proof.p_valid for one in prove_steps(models, steps)
        ]
    rows: list[list[Cell]] = []
    for name, sides in step_sets(args.folder, config.data.split, args.count, Random(config.seed)):
        for judge, scores in judges.items():
            valid, invalid = map(scores, sides)
            shares = [100 * fmean(p >= THRESHOLD for p in side) for side in (valid, invalid)]
            rows.append([name, judge, len(valid), *shares, auc(valid, invalid)])
    return Table("Steps that pass", ["", "Judge", "Valid steps", "Valid %", "Invalid %", "AUC"], rows, [])


def chains_table(args: argparse.Namespace, config: Config, models: Models) -> Table:
    rng, rows = Random(config.seed), prontoqa(args.folder)[: args.count]
    chains = [spoiled_chain(row, rng) for row in rows]
    arguments = [
        Argument.of(Question.of(row["hypothesis"], row["facts"]), None, chain)
        for row, (chain, _) in zip(rows, chains, strict=True)
    ]
    named = [
        one.first_bad == place for one, (_, place) in zip(verified(models, arguments), chains, strict=True)
    ]
    return Table(
        "Chains",
        ["", "Chains", "Right %"],
        [["PrOntoQA: the spoiled step, or none", len(rows), 100 * fmean(named)]],
        [],
    )


def policy_table(args: argparse.Namespace, config: Config, models: Models) -> Table:
    """An intermediate step of the policy's is right if it has the leaves of a gold node."""
    problems = config.data.load(config.data.split).problems[: args.count]
    folder = model_folder(config.model, "model", "policy")
    policy = load_for_inference(folder, config.policy.device, config.policy.precision)
    sides: tuple[list[tuple[Inference, str]], ...] = ([], [])
    for problem, tree in zip(
        problems, greedy(policy, [p.start for p in problems], RolloutConfig()), strict=True
    ):
        for step, leaves in zip(inferences_of(tree)[:-1], tree.leaves[len(tree.facts) :], strict=False):
            sides[leaves not in problem.gold.leaves].append((step, problem.hypothesis))

    def verifier(side: Sequence[tuple[Inference, str]]) -> list[float]:
        """A step with an idle premise does not hold, however surely it follows."""
        return [one.p_valid * (not one.idle) for one in judge_steps(models, [step for step, _ in side])]

    def eq5(side: Sequence[tuple[Inference, str]]) -> list[float]:
        return [one.eq5 for one in natural_logic.prove(models, [(step.conclusion, h) for step, h in side])]

    rows: list[list[Cell]] = [
        [name, *map(len, sides), auc(*map(judge, sides))]
        for name, judge in (("verifier", verifier), ("NLDR's Eq. 5", eq5))
    ]
    return Table(f"The policy's steps on Task {config.data.task}", ["", "Right", "Wrong", "AUC"], rows, [])


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.verifier", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", action="append", choices=PARTS)
    parser.add_argument("--count", type=int, default=1000, help="the most steps, chains or problems of a set")
    parser.add_argument("--parts", action="store_true", help="also each part of the verifier alone")
    parser.add_argument(
        "overrides", nargs="*", metavar="KEY=VALUE", help="such as models.verifier= or data.split="
    )
    args = parser.parse_intermixed_args()
    config = load_config(["data=entailmentbank", "data.task=2", "models.chunker=rules", *args.overrides])
    models, tables = (
        LocalModels(config.models),
        dict(zip(PARTS, (steps_table, chains_table, policy_table), strict=True)),
    )
    for part in args.only or PARTS:
        print(tables[part](args, config, models).markdown(), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
