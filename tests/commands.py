"""`treeward` in a process of its own."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

from treeward.runs.log import read_log

EXAMPLES = Path(__file__).parents[1] / "docs" / "examples"
PATIENCE = 400


class Command:
    def __init__(self, log, *arguments, **environment):
        self.log = log
        with log.open("w") as output:
            self.process = psutil.Popen(
                [sys.executable, "-m", "treeward", *arguments],
                stdout=output,
                stderr=subprocess.STDOUT,
                cwd=log.parent,
                env=os.environ | {"PYTHONPATH": str(EXAMPLES), "OMP_NUM_THREADS": "1"} | environment,
            )

    @property
    def output(self):
        return self.log.read_text()

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (result := condition()):
            assert self.process.poll() is None and time.monotonic() < deadline, self.output
            time.sleep(0.05)
        return result

    def finish(self, status=0):
        assert self.process.wait(PATIENCE) == status, self.output
        assert not any(word in self.output for word in ("Traceback", "Warning", "nanobind")), self.output
        return self.output

    def kill(self):
        with suppress(psutil.NoSuchProcess):
            for process in [*self.process.children(recursive=True), self.process]:
                process.kill()


def rows(run, stage="ppo"):
    return [row for row in read_log(run / "history.jsonl") if row["stage"] == stage]
