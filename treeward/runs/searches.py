"""One model's searches over a split, which are saved part by part, and the files that come of them."""

import json
import shutil
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from entailment.config import ScoringConfig
from entailment.coverage import coverage
from entailment.dataset import Split
from entailment.metrics import metrics_json
from entailment.notation import proof_of
from entailment.official import Prediction
from entailment.predictions import write_json_predictions, write_predictions
from entailment.rows import numbered
from entailment.state import State
from entailment.textfile import write_whole
from search.base import Found
from treeward.reports.metric_tables import interval_table, size_table
from treeward.reports.page import write_report
from treeward.reports.published import published_table
from treeward.reports.table import Table
from treeward.runs.log import read_log
from treeward.runs.scoring import Scorer
from treeward.runs.splits import SEARCHES

PART = 16
"""Problems that are searched together. Rounding depends on the batch, so a fixed size gives the same trees
for any number of workers."""


class Searches:
    """The parts are resumed from `store`, which belongs to this split. `folder` shows a copy of them."""

    def __init__(self, folder: Path, store: Path, split: Split, retrieves: bool) -> None:
        self._folder, self._store, self._split, self._retrieves = folder, store, split, retrieves
        self._parts = [split.problems[first : first + PART] for first in range(0, len(split.problems), PART)]
        (store / SEARCHES).mkdir(parents=True, exist_ok=True)
        if folder != store:
            shutil.rmtree(folder / SEARCHES, ignore_errors=True)
            shutil.copytree(store / SEARCHES, folder / SEARCHES)

    def waiting(self) -> dict[int, list[State]]:
        return {
            n: [p.start for p in part] for n, part in enumerate(self._parts) if not self._path(n).exists()
        }

    def add(self, part: int, found: Sequence[Found]) -> None:
        lines = []
        for problem, (tree, trace) in zip(self._parts[part], found, strict=True):
            labels = list(numbered(tree.facts)) if self._retrieves else problem.labels
            record = {
                "id": problem.id,
                "hypothesis": problem.hypothesis,
                "facts": dict(zip(labels, tree.facts, strict=True)),
                "proof": proof_of(tree, labels),
                "trace": [list(map(asdict, entries)) for entries in trace],
            }
            lines.append(json.dumps(record))
        for folder in dict.fromkeys([self._store, self._folder]):
            write_whole(folder / SEARCHES / self._path(part).name, "\n".join(lines))

    def publish(self, name: str, scoring: ScoringConfig, scorer: Scorer) -> list[Table]:
        """Writes predictions, metrics, tables and the report."""
        folder, split = self._folder, self._split
        records: list[dict[str, Any]] = [
            row for n in range(len(self._parts)) for row in read_log(self._path(n))
        ]
        predictions = [Prediction(one["proof"], one["facts"] if self._retrieves else None) for one in records]
        if self._retrieves:  # The labels in a .tsv would be read as the data set's own sentences.
            write_json_predictions(folder / "predictions.jsonl", split, predictions)
        else:
            write_predictions(folder / "predictions.tsv", [one.proof for one in predictions])
        problems = scorer(predictions, split)
        write_whole(folder / "metrics.json", metrics_json(problems))
        main = interval_table(scorer.heading(split), name, problems)
        if split.task == 3 and split.has_trees:
            main = replace(main, notes=[*main.notes, self._covered(records)])
        tables = [main]
        if split.has_trees:
            tables += filter(
                None, [size_table(split, problems), published_table(split, scoring, name, problems)]
            )
        cases = scorer.cases(predictions, split, problems, [record["trace"] for record in records])
        write_report(folder, tables, cases, scoring.traces)
        return tables

    def _covered(self, records: Sequence[dict[str, Any]]) -> str:
        found = coverage([record["facts"].values() for record in records], self._split.gold)
        return (
            f"The {'retrieved' if self._retrieves else 'given'} sentences hold every gold leaf in "
            f"{found.all_leaves:.1%} of the problems ({found.all_leaves_verbatim:.1%} verbatim). "
            f"Recall is {found.recall:.1%}."
        )

    def _path(self, part: int) -> Path:
        return self._store / SEARCHES / f"{part:04}.jsonl"
