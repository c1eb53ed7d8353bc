"""`report.html`: a run's tables, learning curves and search traces, in one self-contained page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jinja2
import numpy as np

from treeward.log import HISTORY, read_log
from treeward.table import Table

CURVES = (
    ("warm_start", "selection_loss", "Warm start: choosing premises (loss)"),
    ("warm_start", "writing_loss", "Warm start: writing (loss)"),
    ("evaluation", "steps_f1", "Steps F1 on dev"),
    ("evaluation", "train_return", "Return on fixed training problems"),
    ("ppo", "return", "Return of each batch"),
    ("ppo", "kl", "KL from the warm start"),
    ("ppo", "entropy", "Entropy"),
    ("ppo", "value_loss", "Value loss"),
)
MAX_POINTS, MAX_TRACES = 60, 40


@dataclass(frozen=True)
class Curve:
    title: str
    points: str
    """For an SVG polyline, in a square from 0 to 100."""
    steps: tuple[int, int]
    values: tuple[float, float]


def write_report(run: Path, tables: Sequence[Table], searches: Sequence[Mapping[str, Any]] = ()) -> None:
    """Of the `searches`, the first that have more than one round are shown."""
    traced = [search for search in searches if len(search["trace"]) > 1][:MAX_TRACES]
    history, curves = read_log(run / HISTORY), []
    for stage, name, title in CURVES:
        rows = [(row["step"], row[name]) for row in history if row["stage"] == stage and name in row]
        if len(rows) > 1:
            curves.append(_curve(title, np.array(rows)))
    templates = jinja2.Environment(loader=jinja2.PackageLoader("treeward", ""), autoescape=True)
    page = templates.get_template("page.html").render(
        name=run.name, tables=tables, curves=curves, searches=traced
    )
    (run / "report.html").write_text(page, encoding="utf-8")


def _curve(title: str, rows: np.ndarray) -> Curve:
    means = np.array([part.mean(0) for part in np.array_split(rows, min(MAX_POINTS, len(rows)))])
    low, high = means.min(0), means.max(0)
    scaled = 100 * (means - low) / np.where(high > low, high - low, 1)
    points = " ".join(f"{x:.1f},{100 - y:.1f}" for x, y in scaled)
    return Curve(title, points, (int(rows[0, 0]), int(rows[-1, 0])), (low[1], high[1]))
