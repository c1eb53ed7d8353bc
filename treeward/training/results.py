"""A run's last files: the exported model's predictions and metrics, the table and the report."""

from collections.abc import Sequence
from pathlib import Path

from configs.schema import Config
from entailment import official
from entailment.dataset import Split
from entailment.metrics import Metrics, metrics_json
from entailment.predictions import write_predictions
from entailment.similarity import Similarity
from entailment.textfile import write_whole
from entailment.tree import Tree
from treeward.console import note
from treeward.reports.cases import cases_of
from treeward.reports.metric_tables import Heading, metric_table
from treeward.reports.page import write_report
from treeward.reports.table import Table, markdown
from treeward.runs.outcome import write_outcome


def proofs_of(split: Split, trees: Sequence[Tree]) -> list[str]:
    return [problem.proof(tree) for problem, tree in zip(split.problems, trees, strict=True)]


def score_proofs(proofs: Sequence[str], split: Split, similarity: Similarity) -> list[Metrics]:
    return official.score([official.Prediction(proof) for proof in proofs], split, similarity)


def solve_with(model: Path, split: Split, config: Config) -> list[str]:
    from actors.rollout import greedy
    from modeling.hardware import Hardware
    from policy.storage import load_policy

    policy = load_policy(
        model, Hardware.choose(config.policy.device, config.policy.precision)
    ).for_inference()
    return proofs_of(split, greedy(policy, [problem.start for problem in split.problems], config.rollout))


def publish(
    run: Path,
    config: Config,
    split: Split,
    similarity: Similarity,
    proofs: Sequence[str],
    dev: Table | None = None,
) -> None:
    """`proofs` are the exported model's. `dev` compares it with the other checkpoints."""
    problems = score_proofs(proofs, split, similarity)
    write_predictions(run / "predictions.tsv", proofs)
    write_whole(run / "metrics.json", metrics_json(problems))
    write_outcome(run, config, split)
    tables = [dev] if dev else []
    if not dev or split.name != "dev":
        tables.append(metric_table(Heading.of(split, similarity.name), {"exported model": problems}))
    write_report(
        run, tables, cases_of(split, list(map(official.Prediction, proofs)), problems), config.scoring.traces
    )
    print(f"\n{markdown(tables)}\n", flush=True)
    note(f"Run folder: {run}")
