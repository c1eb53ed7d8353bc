"""Sweeps, and runs that end badly, as a user meets them."""

import re
import signal

import psutil
from commands import rows

from configs.loading import sweep
from treeward.cli import main


def test_a_sweep_shares_its_work_outlives_a_failure_and_skips_what_is_done(
    start, toy, tiny_nli, tmp_path, capsys
):
    runs = tmp_path / "runs"
    short = ["warm_start.epochs=1", "ppo.updates=1", "ppo.problems=4", "evaluation.probe=4"]
    command = [*toy, "-m", *short, "reward=nli", f"models.nli={tiny_nli}", f"run_dir={runs}"]
    command.append("reward.score=nli,absent,fixed")
    output = start(*command).finish(1)
    assert "1 of 3 runs failed" in output and "Cannot build the reward" in output
    assert output.count("Warm start 1/") == output.count("Taking the warm start") == 1
    first, second = (next(runs.glob(f"reward.score={score}-*")) for score in ("nli", "fixed"))
    assert rows(first, "warm_start") == rows(second, "warm_start") != []

    assert "has already finished" in start(*command[:-1], "reward.score=fixed").finish()
    output = start(*command).finish(1)
    assert output.count("has already finished") == 2 and "Starting" not in output
    assert main(["report", str(runs), "--baseline", "reward.score=fixed"]) == 0
    assert re.search(r"\| reward.score=fixed .*\n\| reward.score=nli ", capsys.readouterr().out)


def test_servers_stay_up_between_runs_and_end_with_a_killed_driver(start, toy, tiny_nli, tmp_path):
    short = ["ppo.problems=4", "evaluation.probe=4", "reward=nli", f"models.nli={tiny_nli}"]
    command = start(*toy, "-m", *short, "ppo.updates=1,999", f"run_dir={tmp_path / 'runs'}")
    command.until(lambda: any(map(rows, tmp_path.glob("runs/ppo.updates=999-*"))))
    family = command.process.children(recursive=True)
    assert command.output.count("Starting reward servers") == 1
    assert sum("serving.child" in " ".join(process.cmdline()) for process in family) == 1
    ours = [process for process in family if "Agent" not in process.name()]  # Ray's agents take a minute
    command.process.kill()
    alive = psutil.wait_procs(ours, timeout=30)[1]
    assert not [process for process in alive if process.status() != psutil.STATUS_ZOMBIE]


def test_a_stuck_actor_stops_the_run_at_a_checkpoint(start, toy, tmp_path):
    run = tmp_path / "run"
    short = [
        "reward=fixed",
        "ppo.problems=2",
        "ppo.updates=9999",
        "evaluation.probe=2",
        "evaluation.every=9999",
    ]
    command = start(*toy, *short, "cluster.stall_seconds=15", f"run_dir={run}")
    command.until(lambda: rows(run))
    for process in command.process.children(recursive=True):
        if process.name().startswith("ray::Runner"):
            process.send_signal(signal.SIGSTOP)
    assert "The actors made no progress for 15 seconds" in command.finish(1)
    assert (run / f"checkpoints/ppo/step-{len(rows(run))}").exists()


def test_a_table_of_the_paper_is_a_sweep_that_overrides_narrow():
    assert [run[1:] for run in sweep(["experiment=nldr_table6"], False)] == [
        [f"reward={reward}"] for reward in ("nldr", "fixed", "nli")
    ]
    assert len(sweep(["experiment=nldr_table4", "seed=0,1,2"])) == 6
    assert sweep(["experiment=nldr_table7", "reward=nli"]) == [["experiment=nldr_table7", "reward=nli"]]
