"""`treeward report`: one comparison over finished runs."""

import argparse
import json
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from configs.loading import parsed
from entailment.errors import InputError, require
from entailment.settings import require_local
from treeward.console import note
from treeward.reports.comparison import Result, compared
from treeward.reports.page import write_report
from treeward.reports.table import Table, markdown
from treeward.runs.manifest import MANIFEST
from treeward.runs.splits import OUTCOME, result_folders, run_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folders", type=Path, nargs="+", metavar="DIR", help="a run, or a folder of runs")
    parser.add_argument(
        "--baseline", metavar="KEY=VALUE", help="a setting of the row to compare with (default: the first)"
    )
    parser.add_argument("--out", metavar="FOLDER", help="also write report.html and each table format")
    parser.add_argument("--json", action="store_true", help="print the tables as JSON")


def run(args: argparse.Namespace) -> int:
    require_local(args.out, "--out")
    runs = (run for given in args.folders for run in _finished(given))
    folders = dict.fromkeys(folder for run in runs for folder in result_folders(run))
    results, baseline = list(map(Result.read, folders)), None
    if args.baseline is not None:
        baseline = parsed(args.baseline if "=" in args.baseline else f"command='{args.baseline}'")
        require(any(one.has(baseline) for one in results), f"No run was started with {args.baseline}.")
    by_problems = defaultdict(list)
    for result in results:
        by_problems[result.outcome.heading, result.outcome.problems].append(result)
    tables = [compared(comparable, baseline) for comparable in by_problems.values()]
    if args.out:
        _write(Path(args.out), tables)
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


def _write(folder: Path, tables: Sequence[Table]) -> None:
    in_a_run = (run_of(folder.resolve()) / MANIFEST).exists()
    require(not in_a_run, f"{folder} is a run, whose own tables would be overwritten.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error.strerror}.") from error
    write_report(folder, tables)
