"""`treeward evaluate`: searches a split on the search workers, and writes predictions and tables."""

from __future__ import annotations

import sys
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from cluster.ray_session import prepare_ray
from configs.loading import build_search
from configs.schema import Config
from entailment.errors import require
from entailment.metrics import Metrics, read_metrics
from modeling.manifest import model_folder
from search.base import SolverSetup
from treeward.commands.score import load_similarity
from treeward.console import note, progress
from treeward.reports.metric_tables import Heading, metric_table, update_name
from treeward.reports.page import write_report
from treeward.reports.table import Table, markdown
from treeward.runs.folder import HARDWARE, MANIFEST, open_run
from treeward.runs.following import by_update, checkpoints_of
from treeward.runs.outcome import write_outcome
from treeward.runs.searches import PART, Searches

if TYPE_CHECKING:
    from cluster.search_pool import SearchPool

FOLLOWERS_NICENESS = 19


def run(config: Config) -> None:
    address = prepare_ray(config.workers.address or config.cluster.address)
    split, setup = config.data.load(config.data.split), _setup(config)
    config = _naming_shipped(config, setup)
    name = getattr(setup.search, "name", type(setup.search).__name__.lower())
    fits = setup.search.needs_controller and config.controller.folder == "fit"
    train = config.data.load_training() if fits else None
    files = [
        *split.files,
        *(train.files if train else ()),
        *([setup.policy / MANIFEST] if config.follow else []),
    ]
    if (
        not (module := sys.modules[type(setup.search).__module__]).__name__.startswith("search.")
        and module.__file__
    ):
        files.append(Path(module.__file__))  # so that an edited search is not taken for a finished one
    with (
        open_run("evaluate", config, _sections(setup, fits), files, setup.corpus) as folder,
        ExitStack() as stack,
    ):
        similarity = load_similarity(config.scoring)
        if train:
            from treeward.training.stages import fit_controller

            fit_controller(config, setup.policy, train.problems, folder, folder / "controller")
            setup = replace(setup, controller=folder / "controller")

        @cache
        def pool() -> SearchPool:
            from cluster.search_pool import search_pool

            _index(setup)
            parts, niceness = -(-len(split.given) // PART), FOLLOWERS_NICENESS if config.follow else 0
            return stack.enter_context(
                search_pool(address, config.workers, config.cluster, setup, parts, niceness)
            )

        def searched(policy: Path, into: Path) -> list[Table]:
            searches = Searches(into, split, bool(setup.corpus))
            _search(searches, len(split.given), pool, replace(setup, policy=policy))
            return searches.publish(name, config.scoring, similarity)

        if config.follow is None:
            tables = searched(setup.policy, folder)
            write_outcome(folder, config, split)
        else:
            for update, model in checkpoints_of(setup.policy, folder):
                searched(model, folder / f"update-{update}")
                tables = [metric_table(Heading.of(split, similarity.name), _followed(folder))]
                write_report(folder, tables)
            require(_followed(folder), f"The run in {config.follow} has stopped before its first checkpoint.")
        print(f"\n{markdown(tables)}\n", flush=True)
        note(f"Run folder: {folder}")


def _setup(config: Config) -> SolverSetup:
    """While following, its policy is the training run's folder."""
    search, controller, retriever = build_search(config), None, config.retriever
    if config.follow is None:
        policy = model_folder(config.model, "model", "policy")
    else:
        require(config.model is None, "Give model or follow, not both.")
        require(config.controller.folder != "fit", "A follower needs a trained controller.folder.")
        policy = Path(config.follow).expanduser().resolve()
        require(
            (policy / MANIFEST).is_file(), f"follow: {policy} is not a run's folder. Start `train` first."
        )
    if search.needs_controller and config.controller.folder != "fit":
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
        search, policy, controller, corpus, retriever, config.policy.device, config.policy.precision
    )


def _naming_shipped(config: Config, setup: SolverSetup) -> Config:
    """So that the run's identity holds these models too."""
    controller = config.controller.folder or ("shipped" if setup.controller else None)
    model = config.model or (None if config.follow else "shipped")
    return replace(config, model=model, controller=replace(config.controller, folder=controller))


def _sections(setup: SolverSetup, fits: bool) -> list[str]:
    """The settings that decide this job's results."""
    return [
        *("data", "scoring", "model", "follow", "search", "workers", *HARDWARE),
        *("cluster.address", "cluster.autoscale", "cluster.stall_seconds"),
        "retriever.folder",
        *(["controller", "controller_training"] if fits else ["controller.folder"]),
        *(["retriever.facts", "retriever.again"] if setup.corpus else []),
    ]


def _index(setup: SolverSetup) -> None:
    """Once and on all cores, before the workers would each wait for it."""
    if setup.corpus:
        from search.solver import load_ranker

        with progress("Indexing") as advance:
            load_ranker(setup, lambda done: advance(done, len(setup.corpus), ""))


def _search(searches: Searches, total: int, pool: Callable[[], SearchPool], setup: SolverSetup) -> None:
    waiting = searches.waiting()
    if done := total - sum(map(len, waiting.values())):
        note(f"{done} of {total} problems are already searched.")
    if waiting:
        workers = pool()
        with progress("Search") as advance:
            advance(done, total, "")
            for part, found in workers.solve(setup, waiting):
                searches.add(part, found)
                advance(done := done + len(found), total, "")


def _followed(folder: Path) -> dict[str, list[Metrics]]:
    files = by_update(folder, "update-*/metrics.json")
    return {update_name(update): read_metrics(files[update]) for update in sorted(files)}
