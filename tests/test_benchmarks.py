"""That every comparison runs and has the documented form. No speed is asserted."""

import json
import subprocess
import sys
from pathlib import Path


def test_each_kind_of_work_gives_its_lines(toy):
    model = next(word for word in toy if word.startswith("policy.folder=")).replace("policy.folder", "model")
    works = [f"--only={work}" for work in ("train", "rollout", "decode", "learner", "search")]
    command = [
        sys.executable,
        "-m",
        "benchmarks",
        "--json",
        "--steps=4",
        *works,
        toy[1],
        model,
        "reward=fixed",
    ]
    result = subprocess.run(
        command, cwd=Path(__file__).parents[1], capture_output=True, text=True, check=False
    )
    assert result.returncode == 0, result.stderr
    lines = list(map(json.loads, result.stdout.splitlines()))
    assert all(line["ratio"] == line["rate"] / line["baseline_rate"] > 0 for line in lines)
    assert [(line["task"], line["baseline"]) for line in lines if line["work"] == "train"] == [
        (1, "batched"),
        (1, "published"),
        (1, "published, greedy"),
        (2, "batched"),
    ]
    assert {line["work"] for line in lines} == {work.removeprefix("--only=") for work in works}
