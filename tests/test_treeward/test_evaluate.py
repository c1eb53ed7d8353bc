"""`treeward evaluate` and `prove` as a user runs them: real Ray, with tiny models."""

import json
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from cluster.ray_session import ALWAYS, LOOPBACK, TOKEN
from entailment import synthetic
from entailment.dataset import read_split
from entailment.notation import read_proof
from treeward.cli import main


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    """Task 3 has Task 2's rows, and a corpus of all their facts."""
    root = tmp_path_factory.mktemp("data")
    synthetic.write_dataset(root, train=48, dev=256, max_steps=3, distractors=3)
    shutil.copytree(root / "dataset/task_2", root / "dataset/task_3")
    shutil.copytree(root / "dataset/task_2", root / "dataset/task_1", dirs_exist_ok=True)
    facts = [fact for problem in read_split(root, 2, "dev").problems[:40] for fact in problem.facts]
    (root / "corpus.txt").write_text("\n".join(facts))
    return root


@pytest.fixture(scope="module")
def models(root, tiny_t5, tiny_albert, tmp_path_factory):
    runs = tmp_path_factory.mktemp("runs")
    for part, settings in {
        "policy": [
            f"policy.model={tiny_t5}",
            "policy.tune_embeddings=true",
            "warm_start.rate=1e-2",
            "scoring.traces=0",
        ],
        "controller": [f"controller.model={tiny_albert}", f"model={runs / 'policy/model'}"],
        "retriever": [f"retriever.model={tiny_albert}", f"data.corpus={root / 'corpus.txt'}"],
    }.items():
        data = [f"data.root={root}", "data.task=2", "data.limit=48"]
        assert main(["fit", part, *data, *settings, f"run_dir={runs / part}"]) == 0
    return {part: runs / part / "model" for part in ("policy", "controller", "retriever")}


@pytest.fixture
def head(tmp_path):
    """A running Ray cluster on loopback with one place for a search worker, and the way to join it."""
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    environment = ALWAYS | LOOPBACK | TOKEN | {"RAY_AUTH_TOKEN": secrets.token_hex(32)}
    (home := tmp_path / "home").mkdir()
    (home / "ray_bootstrap_config.yaml").write_text("{}\n")
    options = [
        f"--port={port}",
        "--include-dashboard=false",
        "--num-cpus=1",
        '--resources={"search_worker":1}',
    ]
    process = psutil.Popen(
        [Path(sys.executable).with_name("ray"), "start", "--head", "--block", *options],
        env=os.environ | environment | {"HOME": str(home), "PYTHONUNBUFFERED": "1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert any("Ray runtime started" in line for line in process.stdout)
    yield f"127.0.0.1:{port}", environment
    for member in [*process.children(recursive=True), process]:
        with suppress(psutil.NoSuchProcess):
            member.kill()


def parts(run):
    return {path.name: path.read_text() for path in run.glob("searches/*.jsonl")}


def test_results_depend_on_neither_workers_nor_their_deaths_nor_interruptions(
    start, root, models, head, tmp_path
):
    folders = [f"model={models['policy']}", f"controller.folder={models['controller']}"]
    job = ["evaluate", f"data.root={root}", "data.task=2", "search=hybrid", "scoring.traces=0", *folders]
    rough, calm = tmp_path / "rough", tmp_path / "calm"
    command = start(*job, "workers.count=2", f"run_dir={rough}")
    command.until(lambda: parts(rough))
    family = command.process.children(recursive=True)
    workers = [
        p for p in psutil.process_iter(["name"]) if p in family and p.info["name"].startswith("ray::Search")
    ]
    assert len(workers) == 2
    for worker in workers:
        worker.kill()
    done = len(parts(rough))
    command.until(lambda: len(parts(rough)) >= done + 3)
    command.process.send_signal(signal.SIGTERM)
    command.finish(130)

    address, environment = head
    assert "need 2 of the resource search_worker, and 1 are left" in start(
        *job, f"workers.address={address}", "workers.count=2", f"run_dir={calm}", **environment
    ).finish(1)
    on_cluster = start(*job, f"workers.address={address}", f"run_dir={calm}", **environment)
    assert "problems are already searched" in start(*job, "workers.count=1", f"run_dir={rough}").finish()
    assert "| hybrid " in on_cluster.finish()
    assert len(parts(calm)) == 16 and parts(calm) == parts(rough)
    for name in ("predictions.tsv", "metrics.json", "table.md", "table.csv", "table.tex", "table.json"):
        assert (calm / name).read_text() == (rough / name).read_text()
    assert "The search: " in (calm / "report.html").read_text()


def test_task_3_with_our_retrieval_and_a_users_search_exports_what_it_scored(
    start, root, models, tmp_path, capsys
):
    data = [f"data.root={root}", "data.task=3", "data.limit=20", f"data.corpus={root / 'corpus.txt'}"]
    folders = [f"model={models['policy']}", f"retriever.folder={models['retriever']}", "retriever.facts=6"]
    own = ["search._target_=my_search.BestOf", "+search.samples=2"]
    output = start(
        "evaluate", *data, *folders, *own, "workers.count=1", f"run_dir={tmp_path / 'run'}"
    ).finish()
    assert "| bestof " in output and "The retrieved sentences hold every gold leaf in" in output
    predictions = tmp_path / "run/predictions.jsonl"
    assert all(len(json.loads(line)["worldtree_provenance"]) == 6 for line in predictions.open())
    capsys.readouterr()
    flags = [
        "--data",
        str(root),
        "--task",
        "3",
        "--split",
        "dev",
        "--limit",
        "20",
        "--similarity",
        "token-f1",
    ]
    assert main(["score", str(predictions), *flags, "--json"]) == 0
    out, err = capsys.readouterr()
    assert out == (tmp_path / "run/metrics.json").read_text() and "Malformed" not in err


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        (["model={controller}"], "holds a controller model, not a policy model"),
        (["model={policy}/.."], "Did you mean"),
        (["model={policy}", "search=speh", "controller.folder=absent"], "controller.folder: "),
        (["model={policy}", "search=speh", "search.beam=0"], "search.beam must be"),
        (["model={policy}", "retriever.folder={retriever}"], "data.task=3"),
        (["follow=absent"], "not a run's folder"),
    ],
)
def test_a_mistake_stops_before_any_work(models, tmp_path, monkeypatch, capsys, overrides, message):
    monkeypatch.chdir(tmp_path)
    assert main(["evaluate", *(one.format(**models) for one in overrides)]) == 1
    assert message in capsys.readouterr().err and not list(tmp_path.iterdir())


@pytest.mark.parametrize("source", ["--facts", "--corpus"])
def test_prove_answers_in_the_users_own_words(models, tmp_path, capsys, source):
    facts = ["Bab is a kind of Bag; really: a -> b.", "Bag can fly \x1b[2J", "<extra_id_0> & sent1"]
    (tmp_path / "facts.txt").write_text("".join(f"- {fact}\n" for fact in facts))
    command = ["prove", "Bab can fly.", source, str(tmp_path / "facts.txt")]
    command += ["--model", str(models["policy"]), "--controller", str(models["controller"])]
    command += ["--retriever", str(models["retriever"])]
    capsys.readouterr()
    assert main([*command, "--json"]) in (0, 3)
    result = json.loads(capsys.readouterr().out)
    assert sorted(result["facts"].values()) == sorted(facts) and read_proof(result["proof"], result["facts"])
    assert main(command) == (0 if result["supported"] else 3)
    drawn = capsys.readouterr().out
    assert "Bab can fly.  [" in drawn and "└── " in drawn and "\x1b" not in drawn
