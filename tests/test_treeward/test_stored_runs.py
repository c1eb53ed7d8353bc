"""What earlier releases stored. `tests/stored/README.md` says how each fixture was made."""

import json
import shutil
from pathlib import Path

import pytest

from entailment.state import Action, State
from policy.storage import load_for_inference
from treeward.cli import main

STORED = Path(__file__).parents[1] / "stored"
DEFAULT_FOLDERS = json.loads((STORED / "default-folders.json").read_text())
EARLIER = ["policy.encode_once=false", "policy.copy_words=false"]
"""The changelog's step for a run that began before these settings."""
RUN = Path("runs/train-38d27323")
DATA = ["data.root=data", "data.task=2", "policy.precision=fp32", "scoring.traces=0"]
TRAIN = [
    *("train", *DATA, "policy.model=tiny-t5", "warm_start.epochs=2", "policy.scorer_epochs=0"),
    *("reward=fixed", "ppo.updates=2", "ppo.problems=2", "evaluation.probe=2", *EARLIER),
]


@pytest.fixture
def stored(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED, tmp_path / "stored"))
    return tmp_path / "stored"


@pytest.fixture
def old_run(stored, monkeypatch):
    """Its data set gains a test split, which has the training problems."""
    monkeypatch.chdir(stored / "run-v1")
    shutil.copy("data/dataset/task_2/train.jsonl", "data/dataset/task_2/test.jsonl")


def report(capsys, *arguments):
    capsys.readouterr()
    assert main(["report", *arguments, "--json"]) == 0
    tables = json.loads(capsys.readouterr().out)
    return {table["title"].partition(",")[0]: table["rows"] for table in tables}


def results(folder):
    names = ("predictions.tsv", "metrics.json", "table.md", "report.html", "outcome.json")
    return {name: (folder / name).read_text() for name in names}


@pytest.mark.parametrize(("command", "name"), DEFAULT_FOLDERS.items())
def test_a_command_keeps_its_default_folder(stored, monkeypatch, command, name):
    class Reached(BaseException):
        pass

    def stop(folder):
        raise Reached(folder.name)

    (stored / "corpus.txt").write_text("bab can fly\ndog can dig\n")
    monkeypatch.setattr("treeward.runs.folder._locked", stop)
    for module in ("train", "fit"):  # They would ask the model hub.
        monkeypatch.setattr(f"treeward.commands.{module}.check_policy", lambda *_: None)
    monkeypatch.setattr("treeward.commands.train.check_servers", lambda *_: None)
    with pytest.raises(Reached, match=name):
        starts_a_policy = command.startswith(("train", "fit policy")) and "policy.folder" not in command
        main(command.split() + EARLIER * starts_a_policy)


def test_a_run_of_format_1_is_reported_with_its_checkpoint(old_run, capsys):
    (row,) = report(capsys, "runs", "--baseline", "ppo.rate=1e-5")["Task 2 dev"]
    assert (row["row"], row["Steps F1"]) == ("defaults (warm start)", 50)


def test_its_command_resumes_it_and_test_is_kept_beside_dev(old_run, capsys):
    dev, manifest = results(RUN), (RUN / "run.json").read_text()
    assert main([*TRAIN, "data.split=test"]) == 0
    out, err = capsys.readouterr()
    assert f"{RUN} has already finished" in err and "| exported model (warm start) |" in out
    test = results(RUN)
    assert results(RUN / "splits/dev") == dev and results(RUN / "splits/test") == test
    assert len(test["predictions.tsv"].splitlines()) == 6
    assert list(report(capsys, "runs")) == ["Task 2 dev", "Task 2 test"]

    assert main(TRAIN) == 0
    assert results(RUN)["metrics.json"] == dev["metrics.json"] and results(RUN / "splits/test") == test
    assert list(Path("runs").iterdir()) == [RUN] and (RUN / "run.json").read_text() == manifest


def test_its_command_still_works_with_a_setting_that_had_no_effect(old_run, capsys):
    assert main([*TRAIN, "search=speh"]) == 0
    assert "search=speh has no effect" in capsys.readouterr().err
    assert main([*TRAIN, "search=speh", "seed=1"]) == 1


def test_a_policy_of_format_2_gives_what_it_gave(old_run, stored, capsys):
    expected = json.loads((stored / "policy-v2.json").read_text())
    state = State(expected["hypothesis"], tuple(expected["facts"]), False)
    policy = load_for_inference(stored / "policy-v2", "cpu", "fp32")
    (proposal,) = policy.propose([state.after(Action((0, 1), False), "bab is a kind of bat")], 4)
    numbers = [*(candidate.logp for candidate in proposal.candidates), proposal.value]
    assert numbers == pytest.approx(expected["numbers"], abs=1e-3)

    fit = ["fit", "policy", *DATA, "policy.folder=../policy-v2", "warm_start.epochs=0", "run_dir=fit"]
    assert main(fit) == main([*fit, "data.split=test"]) == 0
    assert Path("fit/splits/dev/predictions.tsv").read_text().splitlines() == expected["proofs"]
    assert results(Path("fit")) == results(Path("fit/splits/test"))
    assert list(report(capsys, "fit")) == ["Task 2 dev", "Task 2 test"]


def test_a_policy_of_format_3_gives_what_it_gave():
    expected = json.loads((STORED / "policy-v3.json").read_text())
    state = State(expected["hypothesis"], tuple(expected["facts"]), False)
    policy = load_for_inference(STORED / "policy-v3", "cpu", "fp32")
    (proposal,) = policy.propose([state.after(Action((0, 1), False), "bab is a kind of bat")], 4)
    (written,) = policy.write([("premise: bab can fly",)])
    numbers = [*(candidate.logp for candidate in proposal.candidates), proposal.value, *written.logps[:3]]
    assert numbers == pytest.approx(expected["numbers"], abs=1e-3)
    assert list(written.tokens[:3]) == expected["tokens"]


def test_an_evaluation_keeps_both_splits_and_names_its_checkpoint(old_run, capsys, start):
    job = Path("job").resolve()
    data = [f"data.root={Path('data').resolve()}", *DATA[1:]]
    command = ["evaluate", *data, f"model={RUN.resolve() / 'model'}", "search=greedy", f"run_dir={job}"]
    assert "| greedy (warm start) " in start(*command).finish()
    dev, searches = results(job), (job / "searches/0000.jsonl").read_text()
    shutil.rmtree(job / "splits")  # Format 1 had only the top level.
    start(*command, "data.split=test").finish()
    assert results(job / "splits/dev") == dev and results(job / "splits/test") == results(job)
    assert len((job / "searches/0000.jsonl").read_text().splitlines()) == 6
    names = [row["row"] for rows in report(capsys, "job").values() for row in rows]
    assert names == ["defaults (warm start)"] * 2

    assert main(command) == 0
    assert "4 of 4 problems are already searched" in capsys.readouterr().err
    assert results(job) == dev and (job / "searches/0000.jsonl").read_text() == searches
