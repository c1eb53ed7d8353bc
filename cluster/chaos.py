"""`python -m cluster.chaos`: kills parts of a real run at random, and checks that nothing is lost."""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import accumulate
from pathlib import Path
from random import Random
from typing import Any

import psutil

PARTS = {"actor": "ray::Runner", "learner": "ray::_WrappedExecutable", "server": "serving.child"}
"""A mark in each part's command line. The driver can be killed too, and its command is then repeated."""
SHORT = (
    "warm_start.epochs=2",
    "ppo.problems=4",
    "ppo.episodes=2",
    "evaluation.probe=4",
    "evaluation.every=10",
)
SPARE_UPDATES = 3


class Job:
    """`treeward train` in a process of its own. Only its descendants are ever killed."""

    def __init__(self, folder: Path, overrides: Sequence[str]) -> None:
        self._history = folder / "run" / "history.jsonl"
        self._command = [sys.executable, "-m", "treeward", "train", *overrides, f"run_dir={folder / 'run'}"]
        self.log = folder / "train.log"
        self._start()

    def updates(self) -> list[dict[str, Any]]:
        lines = self._history.read_text().split("\n")[:-1] if self._history.exists() else []
        return [row for row in map(json.loads, lines) if row["stage"] == "ppo"]

    def unrecorded(self) -> bool:
        """Whether an evaluation or the exported model is missing."""
        run = self._history.parent
        steps = [json.loads(line)["step"] for line in (run / "evaluations.jsonl").read_text().splitlines()]
        return steps != sorted({*range(0, steps[-1], steps[1]), steps[-1]}) or not (run / "model").exists()

    def kill_one(self, rng: Random) -> str:
        found = {"driver": [self.driver]}
        for process in self.driver.children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                for part in (part for part, mark in PARTS.items() if mark in " ".join(process.cmdline())):
                    found.setdefault(part, []).append(process)
        (part,) = rng.choices(sorted(found), [1 if name == "driver" else 3 for name in sorted(found)])
        with suppress(psutil.NoSuchProcess):
            rng.choice(found[part]).kill()
        if part == "driver":
            self.driver.wait()
            self._start()
        return part

    def _start(self) -> None:
        with self.log.open("a") as output:
            self.driver = psutil.Popen(self._command, stdout=output, stderr=subprocess.STDOUT)


def inject_kills(job: Job, kills: int, rng: Random) -> Counter[str]:
    """Kill one process after each new update, at a random point of the next, and count the kills by part."""
    killed: Counter[str] = Counter()
    reached = 0
    while killed.total() < kills and job.driver.poll() is None:
        if len(updates := job.updates()) <= reached:
            time.sleep(0.05)
            continue
        reached = len(updates)
        time.sleep(rng.uniform(0, 1 / max(row["episodes_per_second"] for row in updates)) * 8)
        killed[part := job.kill_one(rng)] += 1
        print(f"Kill {killed.total()}, after update {reached}: {part}", flush=True)
    return killed


def faults(updates: Sequence[dict[str, Any]], wanted: int) -> list[str]:
    """The optimizer counts its own steps, so an update that was applied twice or lost shows there."""
    checks = {
        "the updates are not 1 to the last, once each": [row["step"] for row in updates]
        == [*range(1, wanted + 1)],
        "the optimizer took other steps than those logged": [row["optimizer_steps"] for row in updates]
        == list(accumulate(row["minibatches"] for row in updates)),
    }
    return [fault for fault, passed in checks.items() if not passed]


def main() -> int:
    parser = argparse.ArgumentParser("python -m cluster.chaos", description=__doc__)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0, help="of the kills")
    parser.add_argument("overrides", nargs="*", metavar="KEY=VALUE", help="for `treeward train`")
    args = parser.parse_args()
    wanted, folder = 2 * args.kills + SPARE_UPDATES, Path(tempfile.mkdtemp(prefix="treeward-chaos-"))
    job = Job(folder, [*SHORT, "ppo.checkpoint_seconds=10", *args.overrides, f"ppo.updates={wanted}"])
    print(f"The run and its log are in {folder}", flush=True)
    try:
        killed = inject_kills(job, args.kills, Random(args.seed))
        status = job.driver.wait()
    finally:
        with suppress(psutil.NoSuchProcess):
            job.driver.terminate()
    found = faults(job.updates(), wanted)
    if status or job.unrecorded():
        found.append(f"the run ended with status {status}" if status else "an evaluation is missing")
    found += [f"only {killed.total()} kills were made"] if killed.total() < args.kills else []
    if found:
        print(f"FAILED: {'; '.join(found)}. See {job.log}")
    else:
        print(f"Passed: {wanted} updates, each counted once, through these kills: {dict(killed)}")
    return int(bool(found))


if __name__ == "__main__":
    sys.exit(main())
