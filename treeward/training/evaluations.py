"""The checkpoints that were evaluated on dev, and which of them is best."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from entailment.dataset import Split
from entailment.metrics import Result, mean_of
from treeward.reports.metric_tables import metric_table, update_name
from treeward.reports.table import Table
from treeward.runs.history import History
from treeward.runs.log import Log, read_log
from treeward.runs.scoring import Scorer
from treeward.training.results import score_proofs

STAGE = "evaluation"


@dataclass(frozen=True)
class Evaluation:
    update: int
    """The PPO update of the checkpoint. 0 is the warm start."""
    proofs: list[str]
    train_return: float
    problems: Sequence[Result]
    chosen_by: float | None = None
    """Its score when it was made. A later release's verifier may give another."""

    @cached_property
    def mean(self) -> Result:
        return mean_of(self.problems)

    @property
    def score(self) -> float:
        return self.mean.figures[self.mean.headline] if self.chosen_by is None else self.chosen_by


class Evaluations:
    def __init__(self, run: Path, dev: Split, scorer: Scorer) -> None:
        self._run, self.dev, self._scorer = run, dev, scorer
        self._path = run / "evaluations.jsonl"
        self.all = [
            replace(self._scored(row["step"], row["proofs"], row["train_return"]), chosen_by=row.get("score"))
            for row in read_log(self._path)
        ]

    @property
    def latest(self) -> int | None:
        return self.all[-1].update if self.all else None

    @property
    def best(self) -> Evaluation:
        """A tie goes to the earlier."""
        return max(self.all, key=lambda evaluation: evaluation.score)

    def add(
        self, update: int, proofs: list[str], train_return: float, export: Callable[[Path], None]
    ) -> None:
        """The record comes last, so that a run killed on the way repeats the evaluation and the export."""
        new = self._scored(update, proofs, train_return)
        if not self.all or new.score > self.best.score:
            export(self._run / "model")
        with History(self._run, STAGE, update - 1) as history:
            history.add(update, new.mean.logged | {"train_return": train_return})
        Log(self._path, STAGE, update - 1).add(
            update, [{"train_return": train_return, "score": new.score, "proofs": proofs}]
        )
        self.all.append(new)

    def table(self) -> Table:
        """The warm start, the exported checkpoint and the last one."""
        shown = {one.update: one for one in (self.all[0], self.best, self.all[-1])}.values()
        results = {update_name(one.update): one.problems for one in shown}
        table = metric_table(self._scorer.heading(self.dev), results, [one.train_return for one in shown])
        table.notes.insert(0, f"Exported as the best on dev: {update_name(self.best.update)}.\n")
        return table

    def _scored(self, update: int, proofs: list[str], train_return: float) -> Evaluation:
        return Evaluation(update, proofs, train_return, score_proofs(proofs, self.dev, self._scorer))
