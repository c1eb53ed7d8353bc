"""`treeward train` as a user runs it: real Ray, gRPC and DeepSpeed, with a tiny T5."""

import ipaddress
import json
import re
import signal

import psutil
import pytest
from commands import rows

from treeward.cli import main
from treeward.runs.log import read_log


def test_reward_rises_on_loopback_alone(start, toy, toy_root, tmp_path, capsys):
    run = tmp_path / "run"
    ppo = ["ppo.updates=12", "ppo.problems=8", "ppo.head_rate=1e-2", "ppo.kl=0.01", "ppo.batch_size=32"]
    command = start(
        *toy, *ppo, "evaluation.every=12", "evaluation.probe=32", "models.chunker=rules", f"run_dir={run}"
    )
    command.until(lambda: rows(run))
    follower = start("evaluate", *toy[1:5], f"follow={run}", "workers.count=1", f"run_dir={tmp_path / 'f'}")
    family = [command.process, *command.process.children(recursive=True)]
    names = [" ".join(one.info["cmdline"]) for one in psutil.process_iter(["cmdline"]) if one in family]
    assert sum("reward_servers.serving.child" in name for name in names) == 4
    assert any(name.startswith("ray::Runner") for name in names)
    pids = {process.pid for process in family}
    sockets = [one for one in psutil.net_connections("tcp") if one.pid in pids]
    hosts = {one.laddr.ip for one in sockets if one.status == "LISTEN"}
    hosts |= {one.raddr.ip for one in sockets if one.raddr and one.raddr.port != 443}  # the model hub's
    assert hosts and all(ipaddress.ip_address(host.removeprefix("::ffff:")).is_loopback for host in hosts)
    output = command.finish()

    before, after = rows(run, "evaluation")
    assert after["train_return"] > before["train_return"] + 0.4 and after["steps_f1"] > before["steps_f1"]
    assert all(row["logp_gap"] < 1e-4 and row["lag"] == row["dropped"] == 0 for row in rows(run))
    updates = rows(run)
    assert [row["actor_weights"] for row in updates[1:]] == [row["weights"] for row in updates[:-1]]
    assert len({row["weights"] for row in updates}) == len(updates)
    for episode in read_log(run / "episodes.jsonl"):
        last = episode["steps"][-1]["breakdown"]
        assert episode["return"] == pytest.approx(last["leaves"] + last["steps"])
    assert "| warm start" in output and "Exported as the best on dev: PPO update 12" in output
    assert "PPO update 12" in (run / "report.html").read_text() and list(run.glob("tensorboard/ppo/events.*"))
    assert not psutil.wait_procs(family, timeout=30)[1]

    assert re.search(r"\| warm start .*\n\| PPO update 12 ", follower.finish())
    assert (tmp_path / "f/update-12/metrics.json").read_text() == (run / "metrics.json").read_text()
    assert not list(tmp_path.glob("f/*/model"))

    capsys.readouterr()
    flags = ["--data", str(toy_root), "--task", "2", "--split", "dev", "--similarity", "token-f1", "--json"]
    assert main(["score", str(run / "predictions.tsv"), *flags]) == 0
    assert capsys.readouterr().out == (run / "metrics.json").read_text()
    again = [word for word in toy[1:] if not word.startswith(("policy.folder", "cluster.", "ppo."))]
    assert (
        main(["fit", "policy", *again, f"policy.folder={run / 'model'}", f"run_dir={tmp_path / 'again'}"])
        == 0
    )
    assert (tmp_path / "again/predictions.tsv").read_text() == (run / "predictions.tsv").read_text()


def test_a_synchronous_run_repeats_from_its_seed_across_an_interruption(start, toy, tmp_path):
    settings = [
        *toy,
        "reward=fixed",
        "ppo.updates=12",
        "ppo.problems=24",
        "evaluation.probe=8",
    ]
    whole, parts = (start(*settings, f"run_dir={tmp_path / name}") for name in ("whole", "parts"))
    parts.until(lambda: len(rows(tmp_path / "parts")) >= 3)
    family = parts.process.children(recursive=True)
    parts.process.send_signal(signal.SIGTERM)
    parts.finish(130)
    assert not psutil.wait_procs(family, timeout=30)[1]
    resumed = f"Resuming after update {len(rows(tmp_path / 'parts'))}\n"
    assert resumed in start(*settings, f"run_dir={tmp_path / 'parts'}").finish()
    whole.finish()

    def measured(name):
        return [{k: v for k, v in row.items() if "per_second" not in k} for row in rows(tmp_path / name)]

    assert len(measured("whole")) == 12 and measured("whole") == measured("parts")
    assert "Starting the learners" not in start(*settings, f"run_dir={tmp_path / 'whole'}").finish()


def test_own_reward_with_lag_while_replicas_come_and_go(start, toy, tiny_nli, tmp_path):
    replicas = [start("serve", "nli", f"models.nli={tiny_nli}", "server.port=0") for _ in range(2)]
    first, second = (r.until(lambda r=r: re.search(r"127\.0\.0\.1:\d+", r.output))[0] for r in replicas)
    run, endpoints = tmp_path / "run", tmp_path / "endpoints.json"
    endpoints.write_text(json.dumps({"nli": first}))
    client = [f"client.endpoints_file={endpoints}", "client.refresh_seconds=0.1", "client.deadline_seconds=6"]
    cluster = [
        "cluster.actors=2",
        "cluster.lag=2",
        "cluster.attempts=1",
        "evaluation.probe=4",
        "evaluation.every=999",
    ]
    reward = ["reward._target_=my_reward.StepEntailment", "+reward.fee=2", "ppo.problems=2", "ppo.episodes=2"]
    (scratch := tmp_path / ("x" * 120)).mkdir()  # Batch systems set a TMPDIR too long for a socket's path.
    command = start(
        *toy, *client, *cluster, *reward, "ppo.updates=999", f"run_dir={run}", TMPDIR=str(scratch)
    )

    command.until(lambda: len(rows(run)) >= 3)
    endpoints.write_text(json.dumps({"nli": f"{first},{second}"}))
    replicas[0].kill()
    count = len(rows(run))
    command.until(lambda: len(rows(run)) >= count + 5)
    assert [row["lag"] for row in rows(run)][:5] == [0, 0, 1, 2, 2]  # Update 1 is the critic's warm-up.
    assert all(row["dropped"] == 0 and row["return"] <= -1 for row in rows(run))
    steps = [step for episode in read_log(run / "episodes.jsonl") for step in episode["steps"]]
    assert steps and all(0 < step["breakdown"]["entailment"] < 1 for step in steps)  # the servers' answers

    replicas[1].kill()
    output = command.finish(1)
    assert re.search(rf"Dropped 4 of 4 episodes \(update \d+\)\. The nli server at .*{second}", output)
    assert re.search(f"The nli server at .*{second}.* Repeat the command to resume", output)
    assert (run / f"checkpoints/ppo/step-{len(rows(run))}").exists()
