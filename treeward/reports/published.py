"""Published figures, in the columns where ours can be compared with them."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

from entailment.config import BLEURT, ScoringConfig
from entailment.dataset import Split
from entailment.metrics import COLUMNS, Result
from treeward.reports.metric_tables import percentages
from treeward.reports.table import Cell, Table

WITHOUT_SIMILARITY = 4
"""The first columns, Leaves and Steps, which do not depend on the similarity model."""


def published_table(
    split: Split, scoring: ScoringConfig, name: str, problems: Sequence[Result]
) -> Table | None:
    """Only for a whole split of EntailmentBank, wherever it was read from."""
    known = json.loads(Path(__file__).with_suffix(".json").read_text(encoding="utf-8")).get(split.name)
    digest = hashlib.sha256("\n".join(row.hypothesis for row in split.gold).encode()).hexdigest()
    if not known or not digest.startswith(known["hypotheses_sha256"]):
        return None
    results = {**known[str(split.task)], f"this run ({name})": percentages(problems)}
    official = scoring.similarity == "bleurt" and scoring.bleurt == BLEURT
    width = min(map(len, results.values())) if official else WITHOUT_SIMILARITY
    rows: list[list[Cell]] = [[method, *figures[:width]] for method, figures in results.items()]
    return Table(
        f"Published on Task {split.task} {split.name}", ["", *COLUMNS[:width]], rows, [known["source"]]
    )
