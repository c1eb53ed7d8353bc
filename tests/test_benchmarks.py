"""That every comparison runs and has the documented form. No speed is asserted."""

import json
import math
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import pytest
import torch

from actors.config import RolloutConfig
from benchmarks import comparison
from benchmarks.baselines import batched
from benchmarks.baselines.labels import action_logps
from benchmarks.baselines.replay import inputs, stock_t5
from benchmarks.baselines.timing import baseline_seconds
from benchmarks.comparison import Comparison, seconds
from benchmarks.sampling import sampled
from learner.config import PpoConfig

FIELDS = {"work", "part", "task", "baseline", "unit", "rate", "baseline_rate", "ratio"}


def test_a_ratio_above_1_means_that_treeward_is_faster():
    faster = Comparison("rollout", 1, "batched", "episodes/s", rate=300, baseline_rate=12)
    assert faster.described()["ratio"] == 25
    assert faster.row() == "| rollout | 1 | batched | episodes/s | 300 | 12 | 25 |"


def test_the_clock_gives_the_median_of_its_rounds(monkeypatch):
    elapsed = []
    monkeypatch.setattr(comparison, "time", SimpleNamespace(perf_counter=lambda: sum(elapsed)))
    durations = iter([9, 2, 1])
    assert seconds(lambda: elapsed.append(next(durations)), rounds=3) == 2


def test_each_kind_of_work_gives_its_lines(toy):
    model = next(word for word in toy if word.startswith("policy.folder=")).replace("policy.folder", "model")
    works = [f"--only={work}" for work in ("rollout", "decode", "learner", "search")]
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
    assert all(line.keys() == FIELDS for line in lines)
    assert all(0 < line[rate] < math.inf for line in lines for rate in ("rate", "baseline_rate"))
    # Treeward is timed once for each work and task, and every baseline is timed on its own.
    assert len({line["rate"] for line in lines}) == len({(line["work"], line["task"]) for line in lines})
    timed = [line["baseline_rate"] for line in lines if line["baseline"] != "matmul"]
    assert len(set(timed)) == len(timed)
    assert [(line["task"], line["baseline"]) for line in lines if line["work"] == "rollout"] == [
        (1, "batched"),
        (1, "published"),
        (1, "published, greedy"),
        (2, "batched"),
    ]
    assert {line["work"] for line in lines} == {work.removeprefix("--only=") for work in works}


def test_with_the_defaults_the_batched_baseline_also_pays_for_reference_and_gold(make_policy, toy_problems):
    policy, passes = make_policy(), []
    policy.writer.limit = lambda _: 4
    episodes = sampled(policy, toy_problems[:2] * 4, RolloutConfig(), 0)
    for config in (PpoConfig(kl=0, supervised=0), PpoConfig(supervised=0), PpoConfig()):
        with mock.patch.object(batched, "action_logps", wraps=action_logps) as scored:
            dict(baseline_seconds(policy, config, episodes, 0, learns=True))
        passes.append(sum(len(call.args[-1]) for call in scored.call_args_list))
    assert passes[0] < passes[1] < passes[2]


def test_the_batched_baseline_scores_candidates_side_by_side_as_it_would_apart(make_policy):
    model, candidates = stock_t5(make_policy(), torch.float32), [[[2, 3, 1], [4, 0]], [[2, 5, 6, 0]]]
    source = inputs([[7, 8, 9], [10, 11]], model)
    encoded, real = model.encoder(**source).last_hidden_state, source["attention_mask"]
    together = action_logps(model, encoded, real, candidates)
    for row, own in enumerate(candidates):
        apart = [action_logps(model, encoded[[row]], real[[row]], [[action]]).item() for action in own]
        assert together[row, : len(own)].tolist() == pytest.approx(apart, abs=1e-4)
