"""Searches one split with one policy after another, on the same search workers."""

from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property
from math import ceil
from pathlib import Path
from typing import TYPE_CHECKING

from configs.schema import Config
from entailment.dataset import Split
from search.base import SolverSetup
from treeward.console import note, progress
from treeward.reports.table import Table
from treeward.runs.outcome import with_checkpoint
from treeward.runs.scoring import Scorer
from treeward.runs.searches import PART, Searches

if TYPE_CHECKING:
    from cluster.search_pool import SearchPool

FOLLOWERS_NICENESS = 19


class Evaluator(ExitStack):
    def __init__(
        self, config: Config, address: str | None, setup: SolverSetup, split: Split, scorer: Scorer
    ) -> None:
        super().__init__()
        self._config, self._address, self._setup = config, address, setup
        self._split, self._scorer = split, scorer

    def evaluate(self, policy: Path, checkpoint: str | None, folder: Path, store: Path) -> list[Table]:
        """Searches the problems that `store` does not hold yet, and writes the results to `folder`."""
        searches, search = Searches(folder, store, self._split, bool(self._setup.corpus)), self._setup.search
        waiting, total = searches.waiting(), len(self._split.given)
        if done := total - sum(map(len, waiting.values())):
            note(f"{done} of {total} problems are already searched.")
        if waiting:
            workers = self._workers
            with progress("Search") as advance:
                advance(done, total, "")
                for part, found in workers.solve(replace(self._setup, policy=policy), waiting):
                    searches.add(part, found)
                    advance(done := done + len(found), total, "")
        name = with_checkpoint(getattr(search, "name", type(search).__name__.lower()), checkpoint)
        return searches.publish(name, self._config.scoring, self._scorer)

    @cached_property
    def _workers(self) -> SearchPool:
        """They start on first use, so that repeating a finished job needs no Ray."""
        from cluster.search_pool import search_pool

        config, parts = self._config, ceil(len(self._split.given) / PART)
        niceness = FOLLOWERS_NICENESS if config.follow else 0
        self._index()
        return self.enter_context(
            search_pool(self._address, config.workers, config.cluster, self._setup, parts, niceness)
        )

    def _index(self) -> None:
        """Once, on all cores, into the workers' cache. A cluster's workers do it themselves."""
        if (corpus := self._setup.corpus) and not self._address:
            from search.solver import load_ranker

            with progress("Indexing") as advance:
                load_ranker(self._setup, lambda done: advance(done, len(corpus), ""))
