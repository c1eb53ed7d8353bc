"""`treeward report`: one comparison over finished runs."""

import argparse
import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import stdev

from entailment.errors import InputError, require
from entailment.metrics import Metrics, read_metrics
from treeward.console import note, printable
from treeward.reports.metric_tables import metric_table
from treeward.reports.page import write_report
from treeward.reports.table import Table, markdown
from treeward.runs.folder import MANIFEST
from treeward.runs.outcome import OUTCOME, Outcome, read_outcome


@dataclass(frozen=True)
class Run:
    outcome: Outcome
    problems: list[Metrics]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folders", type=Path, nargs="+", metavar="DIR", help="a run, or a folder of runs")
    parser.add_argument(
        "--baseline", metavar="KEY=VALUE", help="of the row to compare with (default: the first)"
    )
    parser.add_argument(
        "--out", type=Path, metavar="FOLDER", help="also write report.html and each table format"
    )
    parser.add_argument("--json", action="store_true", help="print the tables as JSON")


def run(args: argparse.Namespace) -> int:
    by_problems = defaultdict(list)
    for folder in dict.fromkeys(folder for given in args.folders for folder in _finished(given)):
        outcome = read_outcome(folder)
        by_problems[outcome.heading, outcome.problems].append(
            Run(outcome, read_metrics(folder / "metrics.json"))
        )
    known = {setting for runs in by_problems.values() for one in runs for setting in one.outcome.settings}
    require(args.baseline in {None, *known}, f"No run was started with {args.baseline}.")
    tables = [_compared(runs, args.baseline) for runs in by_problems.values()]
    if args.out:
        require(
            not (args.out / MANIFEST).exists(), f"{args.out} is a run, whose own tables would be overwritten."
        )
        try:
            args.out.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot write to {args.out}: {error.strerror}.") from error
        write_report(args.out, tables)
    print(json.dumps([table.described() for table in tables]) if args.json else markdown(tables))
    return 0


def _finished(folder: Path) -> list[Path]:
    if (folder / OUTCOME).is_file():
        return [folder.resolve()]
    found = sorted(path.parent.resolve() for path in folder.glob(f"*/{OUTCOME}"))
    require(found, f"{folder} holds no finished run with the metrics of one model.")
    for other in sorted(path.parent.resolve() for path in folder.glob(f"*/{MANIFEST}")):
        if other not in found:
            note(f"Left out, as it has no metrics: {other}")
    return found


def _compared(runs: Sequence[Run], baseline: str | None) -> Table:
    """A row for each set of runs that differ in their seeds alone, named for what sets it apart."""
    rows: dict[str, dict[int, Run]] = defaultdict(dict)
    for one in sorted(runs, key=lambda one: baseline not in one.outcome.settings):
        rows[one.outcome.recipe][one.outcome.seed] = one
    common = set.intersection(*(set(one.outcome.settings) for one in runs))
    results: dict[str, list[Metrics]] = {}
    spreads = []
    for seeds in (list(row.values()) for row in rows.values()):
        own = [setting for setting in seeds[0].outcome.settings if setting not in common]
        name = printable(" ".join(own)) or "defaults"
        name += f" ({len(results) + 1})" if name in results else ""
        results[name] = [Metrics.mean(same) for same in zip(*(one.problems for one in seeds), strict=True)]
        if len(seeds) > 1:
            spread = stdev(100 * Metrics.mean(one.problems).steps.f1 for one in seeds)
            spreads.append(f"- {name}: {spread:.1f} over {len(seeds)} seeds")
    table = metric_table(runs[0].outcome.heading, results)
    table.notes.extend(["", "Standard deviation of Steps F1:", *spreads] if spreads else [])
    return table
