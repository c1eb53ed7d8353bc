"""`treeward report`."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from configs.job import Job
from configs.loading import load_config, parsed
from entailment.config import SAMPLE
from entailment.dataset import read_split
from entailment.metrics import Metrics, Score, metrics_json
from treeward.cli import main
from treeward.runs.folder import open_run
from treeward.runs.log import HISTORY, Log
from treeward.runs.outcome import checkpoint_in, finish

RIGHT, WRONG = (Metrics.of(*[Score(value, value)] * 3) for value in (1.0, 0.0))
DEV = read_split(SAMPLE, 1, "dev")


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def report(capsys):
    def report(*arguments):
        assert main(["report", "runs", "--json", *arguments]) == 0
        (table,) = json.loads(capsys.readouterr().out)
        return [(row["row"], round(row["Steps F1"], 1)) for row in table["rows"]], "\n".join(table["notes"])

    return report


def finished(right, *overrides, checkpoint=None):
    with open_run(Job("train", load_config(overrides))) as run:
        (run.folder / "metrics.json").write_text(metrics_json([RIGHT] * right + [WRONG] * (12 - right)))
        finish(run, DEV, checkpoint)
        return run.folder


def test_seeds_are_averaged_and_rows_are_paired_with_the_baseline(report, tmp_path):
    for clip, seed, right in ((0.2, 0, 6), (0.2, 1, 8), (0.1, 0, 3)):
        run = finished(right, f"ppo.clip={clip}", f"seed={seed}", "ppo.kl=1")
    rows, notes = report("--baseline", "ppo.clip=0.1", "--out", "all")
    assert rows == [("ppo.clip=0.1", 25), ("ppo.clip=0.2", 58.3)]
    assert "ppo.clip=0.2, less ppo.clip=0.1: +33.3 (+" in notes and "11.8 over 2 seeds" in notes
    assert "ppo.clip=0.2" in (tmp_path / "all/report.html").read_text()
    assert main(["report", "all"]) == 1
    for out in (run, run / "splits/dev", "s3://bucket/tables"):
        assert main(["report", "runs", "--out", str(out)]) == 1
    assert not (tmp_path / "s3:").exists()


def test_two_runs_with_equal_settings_both_count_and_one_run_counts_once(report, tmp_path):
    finished(3, "run_dir=runs/a", "ppo.rate=1e-4")
    finished(9, "run_dir=runs/b", "ppo.rate=0.0001")
    assert report()[0] == [("defaults", 50)] and "35.4 over 2 runs with 1 seed" in report()[1]
    assert main(["report", "runs/a", "runs", "runs/a/splits/dev", "--out", "all"]) == 0
    assert "over 2 runs" in (tmp_path / "all/table.md").read_text()


def test_the_baseline_is_compared_as_a_value(report):
    finished(3, "run_dir=runs/a", "ppo.rate=0.001", "ppo.kl=1")
    finished(6, "run_dir=runs/b", "ppo.rate=3e-05", "ppo.kl=1.0", "ppo.center=False")
    finished(9, "run_dir=runs/c", "ppo.kl=1e0")
    for baseline in ("ppo.rate=3e-5", "ppo.rate=0.00003", "++ppo.rate=3E-5", "ppo.center=false"):
        assert report("--baseline", baseline)[0][0] == ("ppo.rate=3e-05 ppo.center=False", 50)
    assert report("--baseline", "ppo.rate=1e-5")[0][0] == ("defaults", 75)
    for baseline in ("ppo.rate=2e-5", "ppo.rate", "ppo.rate=(", "ppo.rate=1,2", "it's"):
        assert main(["report", "runs", "--baseline", baseline]) == 1


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_every_spelling_of_a_number_is_one_value(number):
    assert parsed(f"ppo.rate={number!r}") == parsed(f"+ppo.rate={number:.17e}") == ("ppo.rate", number)


def test_each_row_names_its_checkpoints(report):
    finished(3, "run_dir=runs/a", "reward=fixed", checkpoint="warm start")
    finished(6, "run_dir=runs/b", "reward=nli", checkpoint="warm start")
    finished(6, "run_dir=runs/c", "reward=nli", "seed=1", checkpoint="PPO update 8")
    assert report()[0] == [("reward=fixed (warm start)", 25), ("reward=nli (warm start, PPO update 8)", 50)]


@pytest.mark.parametrize(
    ("scores", "name"), [((0.5, 0.5, 0.4), "warm start"), ((0.5, 0.6, 0.6), "PPO update 1"), ((), None)]
)
def test_the_exported_checkpoint_is_the_first_best_on_dev(scores, name):
    log = Log((run := finished(0)) / HISTORY, "evaluation", 0)
    for update, score in enumerate(scores):
        log.add(update, [{"steps_f1": score}])
    assert checkpoint_in(run / "model") == name
