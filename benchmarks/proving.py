"""`prove` on 25 facts, against its targets."""

import subprocess
import sys
from collections.abc import Iterator
from statistics import median

from benchmarks.bench import Bench
from benchmarks.comparison import Comparison, seconds
from treeward import Prover

LOADED_SECONDS, COLD_SECONDS = {"cpu": 2, "cuda": 0.3}, 10
UNIT = "proofs/s"


def prove(bench: Bench) -> Iterator[Comparison]:
    problems, model = bench.problems(2, bench.steps // 4), bench.config.model
    prover = Prover(model, search="greedy", device=bench.hardware.device.type)
    prover.prove(problems[0].hypothesis, problems[0].facts[:2])
    taken = median(seconds(prover.prove, problem.hypothesis, problem.facts) for problem in problems)
    yield Comparison(
        "prove", 2, "target", UNIT, 1 / taken, 1 / LOADED_SECONDS[bench.hardware.device.type], "loaded"
    )

    def cold(number: int) -> None:
        command = [sys.executable, "-m", "treeward", "prove", "--facts", "-", "--search", "greedy", "--json"]
        command += ["--device", bench.hardware.device.type]
        command += [*(["--model", model] if model else []), "--", problems[number].hypothesis]
        facts = "\n".join(problems[number].facts)
        result = subprocess.run(command, input=facts, text=True, capture_output=True, check=False)
        if not result.stdout:
            raise RuntimeError(result.stderr)

    taken = median(seconds(cold, number) for number in range(min(3, len(problems))))
    yield Comparison("prove", 2, "target", UNIT, 1 / taken, 1 / COLD_SECONDS, "cold")
