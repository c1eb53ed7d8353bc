"""One table over several finished runs on the same problems."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import stdev
from typing import Any, Self

from configs.loading import Override, parsed
from entailment.metrics import Result as Scores
from entailment.metrics import mean_of, read_metrics
from treeward.console import printable
from treeward.reports.metric_tables import metric_table
from treeward.reports.table import Table
from treeward.runs.manifest import MANIFEST, read_manifest
from treeward.runs.outcome import Outcome, read_outcome, with_checkpoint
from treeward.runs.splits import run_of


@dataclass(frozen=True)
class Result:
    """One run on one split."""

    run: Path
    outcome: Outcome
    problems: list[Scores]

    @classmethod
    def read(cls, folder: Path) -> Self:
        return cls(run_of(folder), read_outcome(folder), read_metrics(folder / "metrics.json"))

    @cached_property
    def typed(self) -> dict[str, Override]:
        """The command and each override, as text and as a value."""
        command, *overrides = self.outcome.settings
        return {command: Override("command", command)} | {one: parsed(one) for one in overrides}

    def has(self, setting: Override) -> bool:
        """Whether the run was started with this value, or took it as a default."""
        known: dict[str, Any] = read_manifest(self.run).identity if (self.run / MANIFEST).exists() else {}
        known |= dict(self.typed.values())
        return setting.key in known and known[setting.key] == setting.value


def compared(results: Sequence[Result], baseline: Override | None) -> Table:
    """A row for each set of runs that differ at most in their seeds, named for what sets it apart."""
    by_recipe = defaultdict(list)
    for result in sorted(results, key=lambda one: not (baseline and one.has(baseline))):
        by_recipe[result.outcome.recipe].append(result)
    rows: dict[str, list[Scores]] = {}
    spreads = []
    for repeats in by_recipe.values():
        name = _name(repeats, results)
        if name in rows:  # Equal settings can name other contents, such as a model that was trained again.
            name += f" in {printable(str(repeats[0].run))}"
        rows[name] = [mean_of(same) for same in zip(*(one.problems for one in repeats), strict=True)]
        if len(repeats) > 1:
            spreads.append(f"- {name}: {_spread(repeats)}")
    table = metric_table(results[0].outcome.heading, rows)
    headline = results[0].problems[0].headline
    table.notes.extend(["", f"Standard deviation of {headline}:", *spreads] if spreads else [])
    return table


def _name(repeats: Sequence[Result], everything: Sequence[Result]) -> str:
    own = [
        text
        for text, setting in repeats[0].typed.items()
        if any(setting not in other.typed.values() for other in everything)
    ]
    checkpoints = dict.fromkeys(filter(None, (one.outcome.checkpoint for one in repeats)))
    return printable(with_checkpoint(" ".join(own) or "defaults", ", ".join(checkpoints)))


def _spread(repeats: Sequence[Result]) -> str:
    deviation = stdev(mean.figures[mean.headline] for mean in (mean_of(one.problems) for one in repeats))
    seeds = len({one.outcome.seed for one in repeats})
    if seeds == len(repeats):
        return f"{deviation:.1f} over {seeds} seeds"
    return f"{deviation:.1f} over {len(repeats)} runs with {seeds} seed{'s' * (seeds > 1)}"
