"""A run's last files: the exported model's predictions and metrics, the table and the report."""

from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path

from configs.schema import Config
from entailment.dataset import Split
from entailment.metrics import Result, metrics_json
from entailment.official import Prediction
from entailment.predictions import write_predictions
from entailment.textfile import write_whole
from entailment.tree import Tree
from reward_servers.roles import Role
from reward_servers.serving.client import RewardClient
from reward_servers.serving.endpoints import Endpoints
from treeward.console import note
from treeward.reports.metric_tables import metric_table
from treeward.reports.page import write_report
from treeward.reports.table import Table, markdown
from treeward.runs.folder import Run
from treeward.runs.outcome import finish, with_checkpoint
from treeward.runs.scoring import Scorer


def proofs_of(split: Split, trees: Sequence[Tree]) -> list[str]:
    return [problem.proof(tree) for problem, tree in zip(split.problems, trees, strict=True)]


def score_proofs(proofs: Sequence[str], split: Split, scorer: Scorer) -> Sequence[Result]:
    return scorer(list(map(Prediction, proofs)), split)


def solve_with(model: Path, split: Split, config: Config) -> list[str]:
    """Greedy proofs, under the run's stop rule. BLEURT is loaded here unless the user serves it."""
    from actors.rollout import greedy
    from actors.stopping import stop_rule
    from policy.storage import load_for_inference
    from reward_servers.models.loading import LocalModels

    policy = load_for_inference(model, config.policy.device, config.policy.precision)
    served = config.rollout.stops_by_bleurt and Endpoints(config.client).of(Role.SIMILARITY)
    with RewardClient(config.client) if served else nullcontext(LocalModels(config.models)) as models:
        starts = [problem.start for problem in split.problems]
        return proofs_of(split, greedy(policy, starts, config.rollout, stop_rule(config.rollout, models)))


def publish(
    run: Run, split: Split, scorer: Scorer, proofs: Sequence[str], checkpoint: str, dev: Table | None
) -> None:
    """`proofs` are those of the exported `checkpoint`. `dev` compares it with the run's other checkpoints."""
    folder, problems = run.folder, score_proofs(proofs, split, scorer)
    write_predictions(folder / "predictions.tsv", proofs)
    write_whole(folder / "metrics.json", metrics_json(problems))
    tables = [dev] if dev else []
    if not dev or split.name != "dev":
        name = with_checkpoint("exported model", checkpoint)
        tables.append(metric_table(scorer.heading(split), {name: problems}))
    cases = scorer.cases(list(map(Prediction, proofs)), split, problems)
    write_report(folder, tables, cases, run.job.config.scoring.traces)
    finish(run, split, checkpoint)
    print(f"\n{markdown(tables)}\n", flush=True)
    note(f"Run folder: {folder}")
