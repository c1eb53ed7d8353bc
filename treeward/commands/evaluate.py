"""`treeward evaluate`: searches a split on the search workers, and writes predictions and tables."""

from dataclasses import replace
from pathlib import Path

from cluster.ray_session import prepare_ray
from configs.job import Job
from entailment.errors import require
from entailment.metrics import read_metrics
from modeling.manifest import model_folder
from search.base import SolverSetup
from treeward.console import note
from treeward.reports.metric_tables import Heading, metric_table, update_name
from treeward.reports.page import write_report
from treeward.reports.table import Table, markdown
from treeward.runs.evaluator import Evaluator
from treeward.runs.folder import open_run
from treeward.runs.following import by_update, checkpoints_of
from treeward.runs.manifest import MANIFEST
from treeward.runs.outcome import checkpoint_in, finish
from treeward.runs.scoring import Scorer
from treeward.runs.splits import split_folder


def run(job: Job) -> None:
    config, address = job.config, prepare_ray(job.ray_address)
    split, setup = config.data.load(config.data.split), _setup(job)
    train = config.data.load_training().with_trees("the controller") if job.fits_controller else None
    if config.follow is None:
        data, scored = train.files if train else [], split.files
    else:  # A checkpoint is gone once it has been searched, so a follower keeps to one split.
        data, scored = [*split.files, setup.policy / MANIFEST], []
    with open_run(job, data, setup.corpus, scored) as opened:
        folder, scorer = opened.folder, Scorer(config.scoring, "cpu" if address else config.policy.device)
        if train:
            from treeward.training.stages import fit_controller

            fit_controller(config, setup.policy, train.problems, folder, folder / "controller")
            setup = replace(setup, controller=folder / "controller")
        with Evaluator(config, address, setup, split, scorer) as evaluator:
            if config.follow is None:
                checkpoint = checkpoint_in(setup.policy)
                tables = evaluator.evaluate(
                    setup.policy, checkpoint, folder, split_folder(folder, split.name)
                )
                finish(opened, split, checkpoint)
            else:
                tables = _follow(setup.policy, evaluator, folder, scorer.heading(split))
        print(f"\n{markdown(tables)}\n", flush=True)
        note(f"Run folder: {folder}")


def _follow(training: Path, evaluator: Evaluator, folder: Path, heading: Heading) -> list[Table]:
    """Evaluates each checkpoint of a training run, and keeps one table of them up to date."""
    tables: list[Table] = []
    for update, model in checkpoints_of(training, folder):
        evaluator.evaluate(model, update_name(update), model.parent, model.parent)
        files = by_update(folder, "update-*/metrics.json")
        tables = [metric_table(heading, {update_name(n): read_metrics(files[n]) for n in sorted(files)})]
        write_report(folder, tables)
    require(tables, f"The run in {training} has stopped before its first checkpoint.")
    return tables


def _setup(job: Job) -> SolverSetup:
    """Checks every model that the job names. For a follower, `policy` is the training run's folder."""
    config, controller, retriever = job.config, None, job.config.retriever
    if config.follow is None:
        policy = model_folder(config.model, "model", "policy")
    else:
        require(config.model is None, "Give model or follow, not both.")
        require(config.controller.folder != "fit", "A follower needs a trained controller.folder.")
        policy = Path(config.follow).expanduser().resolve()
        require(
            (policy / MANIFEST).is_file(), f"follow: {policy} is not a run's folder. Start `train` first."
        )
    if job.search.needs_controller and not job.fits_controller:
        controller = model_folder(config.controller.folder, "controller.folder", "controller")
    if retriever.folder is not None:
        require(
            config.data.task == 3, "A retriever is for data.task=3, whose leaves are scored by their text."
        )
        retriever = replace(
            retriever, folder=str(model_folder(retriever.folder, "retriever.folder", "retriever"))
        )
    require(retriever.folder or not config.data.corpus, "data.corpus needs a retriever.folder to search it.")
    corpus = config.data.load_corpus() if retriever.folder else []
    return SolverSetup(
        job.search, policy, controller, corpus, retriever, config.policy.device, config.policy.precision
    )
