"""Interruptions, full disks, damaged files and bad numbers."""

import os
import resource
import shutil
import signal
from itertools import islice
from pathlib import Path
from random import Random
from unittest import mock

import pytest
import torch

from entailment.config import ScoringConfig
from entailment.dataset import read_split
from entailment.errors import InputError, TreewardError
from learner.checkpoints import CHECKSUM, Checkpoints
from learner.config import EngineConfig, FitConfig
from learner.engine import Engine
from learner.supervised import fit
from modeling.hardware import Hardware
from policy.storage import load_policy, save_policy
from policy.warm_start import WarmStart
from treeward.runs.scoring import Scorer
from treeward.training.evaluations import Evaluations


@pytest.fixture
def steps(make_policy, toy_problems, tmp_path):
    def steps(policy=None, **options):
        objective = WarmStart(policy or make_policy(), toy_problems)
        return fit(objective, FitConfig(batch_size=4, **options), Checkpoints(tmp_path), 0)

    return steps


def test_ctrl_c_ends_a_fit_at_a_checkpoint(steps, tmp_path):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job ignores it
    done = []
    with pytest.raises(KeyboardInterrupt):
        for step in steps():
            done.append(step.step)
            if step.step == 2:
                os.kill(os.getpid(), signal.SIGINT)
    assert done == [1, 2, 3] and Checkpoints(tmp_path).steps() == [3] and next(steps()).step == 4
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_a_torn_checkpoint_gives_way_to_the_one_before(steps, tmp_path):
    list(islice(steps(checkpoint_seconds=0), 4))
    checkpoints = Checkpoints(tmp_path)
    assert checkpoints.drop_damaged() == [] and checkpoints.steps() == [3, 4]
    os.truncate(next(checkpoints.path(4).rglob("*.pt")), 100)
    assert checkpoints.drop_damaged() == [4] and next(steps()).step == 4
    os.truncate(next(checkpoints.path(3).rglob("*.pt")), 100)
    with pytest.raises(InputError, match=r"Every checkpoint .* is damaged"):
        checkpoints.drop_damaged()


@pytest.mark.parametrize("zero", [0, 1])
def test_a_checkpoint_without_its_checksum_gives_way_to_the_one_before(steps, tmp_path, zero):
    list(islice(steps(checkpoint_seconds=0, zero=zero), 4))
    checkpoints = Checkpoints(tmp_path)
    (checkpoints.path(4) / CHECKSUM).unlink()
    assert checkpoints.drop_damaged() == [4] and checkpoints.steps() == [3]
    (checkpoints.path(3) / CHECKSUM).unlink()
    with pytest.raises(InputError, match=r"Every checkpoint .* is damaged"):
        checkpoints.drop_damaged()
    assert checkpoints.steps() == [3]


def test_a_checkpoint_from_before_checksums_opens_unless_it_is_damaged(tmp_path):
    """That release's engine took one step at rate 0.5 from the weights [1, 2]."""
    stored = Path(__file__).parents[1] / "stored" / "checkpoints-before-checksums"
    checkpoints, model = Checkpoints(shutil.copytree(stored, tmp_path / "old")), torch.nn.Linear(2, 1, False)
    assert checkpoints.drop_damaged() == []
    (engine := Engine(model, EngineConfig())).load(checkpoints.path(1))
    assert engine.steps == 1 and model.weight[0].tolist() == pytest.approx([0.5, 1.5])
    whole = (file := next(checkpoints.path(1).rglob("*.pt"))).read_bytes()
    for damaged in (whole[:2000], whole.replace(b"model.weight", b"model.height")):
        file.write_bytes(damaged)
        with pytest.raises(InputError, match="is damaged"):
            checkpoints.drop_damaged()


def test_a_failed_write_leaves_the_last_checkpoint_and_no_draft(steps, tmp_path):
    running, limits = steps(checkpoint_seconds=0), resource.getrlimit(resource.RLIMIT_FSIZE)
    next(running)
    resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, limits[1]))
    try:
        with pytest.raises(TreewardError, match=r"Cannot write .* MB are free"):
            next(running)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [path.name for path in tmp_path.iterdir()] == ["step-1"] and next(steps()).step == 2


@pytest.mark.parametrize("options", [{"gradient_clip": 0}, *({"zero": zero} for zero in range(4))])
def test_an_infinite_gradient_stops_training_at_its_step(make_policy, toy_problems, options):
    objective = WarmStart(policy := make_policy(precision="bf16"), toy_problems)
    policy.pointer.aim.weight.register_hook(lambda gradient: gradient * torch.inf)
    engine = Engine(policy, EngineConfig(**options))
    engine.accumulate(objective, objective.samples(Random(0)))
    with pytest.raises(TreewardError, match="The gradient is not finite"):
        engine.step()


def test_an_evaluation_whose_export_fails_does_not_count(toy_root, tmp_path):
    dev, export = read_split(toy_root, 1, "dev"), mock.Mock(side_effect=TreewardError)
    evaluations = Evaluations(tmp_path, dev, Scorer(ScoringConfig(similarity="token-f1")))
    with pytest.raises(TreewardError):
        evaluations.add(0, [problem.proof(problem.gold) for problem in dev.problems], 0.0, export)
    assert evaluations.latest is None


def test_a_model_folder_is_never_unpickled(make_policy, tmp_path):
    save_policy(policy := make_policy(), tmp_path / "model")
    torch.save(policy.t5.model.state_dict(), tmp_path / "model/t5/pytorch_model.bin")
    (tmp_path / "model/t5/model.safetensors").unlink()
    with pytest.raises(InputError, match="safetensors"):
        load_policy(tmp_path / "model", Hardware.choose())
