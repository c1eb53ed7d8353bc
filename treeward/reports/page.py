"""`report.html`: a run's tables, learning curves and problems, in one self-contained page."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jinja2
import numpy as np

from entailment.errors import InputError
from entailment.textfile import write_whole
from reward_servers.model_config import ModelsConfig
from treeward.console import note
from treeward.reports.cases import KINDS, VERDICTS, Case, JudgedCase
from treeward.reports.table import Table, write_tables
from treeward.runs.log import HISTORY, read_log

CURVES = (
    ("warm_start", "selection_loss", "Warm start: choosing premises (loss)"),
    ("warm_start", "writing_loss", "Warm start: writing (loss)"),
    ("overlap_scorer", "selection_loss", "The overlap scorer alone (loss)"),
    ("evaluation", "steps_f1", "Steps F1 on dev"),
    ("evaluation", "accuracy", "Accuracy on dev"),
    ("evaluation", "supported", "Supported on dev"),
    ("evaluation", "train_return", "Return on fixed training problems"),
    ("ppo", "return", "Return of each batch"),
    ("ppo", "sound", "Trees that the exact checker finds sound"),
    ("ppo", "fooled", "Unsound trees that the verifier passed"),
    ("ppo", "kl", "KL from the warm start"),
    ("ppo", "entropy", "Entropy"),
    ("ppo", "value_loss", "Value loss"),
)
MAX_POINTS = 60


@dataclass(frozen=True)
class Curve:
    title: str
    points: str
    """For an SVG polyline, in a square from 0 to 100."""
    steps: tuple[int, int]
    values: tuple[float, float]


def write_report(
    run: Path, tables: Sequence[Table], cases: Sequence[Case | JudgedCase] = (), traces: int = 0
) -> None:
    """Writes the tables in each format, and the page. The first `traces` conclusions get a logic trace."""
    write_tables(run, tables)
    history, curves = read_log(run / HISTORY), []
    for stage, name, title in CURVES:
        rows = [(row["step"], row[name]) for row in history if row["stage"] == stage and name in row]
        if len(rows) > 1:
            curves.append(_curve(title, np.array(rows)))
    counts = Counter(kind for case in cases for kind in case.kinds)
    page = rendered(
        "report.html",
        name=run.name,
        tables=tables,
        curves=curves,
        cases=cases,
        kinds={kind: counts[kind] for kind in (*VERDICTS, *KINDS) if counts[kind]},
        proofs=_traced([pair for case in cases for pair in case.conclusions][:traces]),
    )
    write_whole(run / "report.html", page)


def rendered(template: str, **values: Any) -> str:
    templates = jinja2.Environment(loader=jinja2.PackageLoader("treeward.reports", "pages"), autoescape=True)
    return templates.get_template(template).render(**values)


def _traced(pairs: Sequence[tuple[str, str]]) -> dict[tuple[str, str], object]:
    """It uses the small models at every scale. If they cannot load, the page does without traces."""
    if not pairs:
        return {}
    from reward_servers.models.loading import LocalModels
    from reward_servers.natural_logic import prove

    try:
        return dict(
            zip(pairs, prove(LocalModels(ModelsConfig(chunker="rules", device="cpu")), pairs), strict=True)
        )
    except InputError as error:
        note(f"The report has no natural-logic traces. {error}")
        return {}


def _curve(title: str, rows: np.ndarray) -> Curve:
    means = np.array([part.mean(0) for part in np.array_split(rows, min(MAX_POINTS, len(rows)))])
    low, high = means.min(0), means.max(0)
    scaled = 100 * (means - low) / np.where(high > low, high - low, 1)
    points = " ".join(f"{x:.1f},{100 - y:.1f}" for x, y in scaled)
    return Curve(title, points, (int(rows[0, 0]), int(rows[-1, 0])), (low[1], high[1]))
