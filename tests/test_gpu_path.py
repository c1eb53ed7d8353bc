"""The checks of `python -m benchmarks.gpu`, on a simulated second device."""

import json
import math
import sys
from dataclasses import replace

import pytest
import torch
from second_device import DEVICE, SecondDevice

from benchmarks.gpu.__main__ import main
from benchmarks.gpu.model_checks import ModelChecks
from benchmarks.gpu.models import SMALL, RandomModels
from benchmarks.gpu.policy_checks import PolicyChecks
from modeling.hardware import Hardware
from policy.t5.network import T5
from reward_servers.roles import Role


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    models = RandomModels(tmp_path_factory.mktemp("random"))
    models.write(SMALL, Hardware.choose("cpu"))
    return models


@pytest.fixture(scope="module")
def checks(models):
    return PolicyChecks(models)


@pytest.fixture
def second_device(checks, monkeypatch):
    choose = Hardware.choose

    def simulated(device="auto", precision="auto"):
        on_cpu = choose("cpu", precision)
        return on_cpu if device == "cpu" else replace(on_cpu, device=DEVICE)

    monkeypatch.setattr(Hardware, "choose", simulated)
    with SecondDevice():
        yield


@pytest.mark.usefixtures("second_device")
def test_every_part_gives_the_same_results_on_a_second_device(models, checks):
    groups = (checks, PolicyChecks(models, papers=True), ModelChecks(models))
    done = [*(check for group in groups for check in group("cuda", "fp32")), checks.of_storage("cuda")]
    assert [check for check in done if not check.passed] == []
    assert {check.name for check in done} >= {*Role, "warm start", "PPO loss", "rollout", "search"}


@pytest.mark.usefixtures("second_device")
def test_a_tensor_that_is_left_behind_is_found(checks, monkeypatch):
    monkeypatch.setattr("policy.critic.send", lambda values, _: torch.tensor(values))
    with pytest.raises(AssertionError, match="cat mixes devices"):
        list(checks("cuda", "fp32"))


def test_a_wrong_result_is_found(checks, monkeypatch):
    advance = T5.advance

    def forgetful(self, tokens, places, memory, cache):
        cache.layers.zero_()
        return advance(self, tokens, places, memory, cache)

    monkeypatch.setattr(T5, "advance", forgetful)
    failed = {check.name for check in checks("cpu", "fp32") if not check.passed}
    assert "rollout" in failed <= {"rollout", "search"}


@pytest.mark.skipif(torch.cuda.is_available(), reason="with a GPU it takes minutes")
def test_without_a_gpu_the_command_says_so_and_times_a_small_shape(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["gpu", "--json", "--only=speed"])
    main()
    out, err = capsys.readouterr()
    report = json.loads(out)
    assert "No GPU was found" in err
    assert report["gpu"] is None
    assert {(row["work"], row["baseline"]) for row in report["speed"]} >= {
        ("learner", "matmul"),
        *((work, baseline) for work in ("rollout", "train") for baseline in ("batched", "published")),
    }
    assert all(0 < row["ratio"] < math.inf for row in report["speed"])
    assert 0 < sum(kernel["share"] for kernel in report["profile"]) <= 1
