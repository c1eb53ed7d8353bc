"""One and two learners, at every ZeRO stage, with real DeepSpeed over gloo."""

import os
import pickle
from random import Random

import pytest
import torch

from actors.actor import Actor
from actors.config import RolloutConfig
from actors.rewards.nldr import Nldr
from learner import engine
from learner.config import PpoConfig
from learner.credit import experiences
from learner.ppo import Ppo
from learner.surrogate import Surrogate
from modeling.adapters import trained_weights
from modeling.hardware import Hardware
from policy.storage import load_policy, save_policy

STAGES = range(4)


def updated(folder, zero):
    """The weights and gradient norms of two updates, with a checkpoint and a new engine between them.

    The small budget gives the ranks unequal numbers of passes, and passes that write no conclusion. In one
    last step, the second rank has only a final step, so it leaves the weights that write without a gradient.
    """
    engine.ZERO["stage3_param_persistence_threshold"] = 0  # or ZeRO 3 would leave so small a model whole
    episodes = pickle.loads((folder / "episodes").read_bytes())
    config = PpoConfig(zero=zero, rate=1e-3, critic_updates=0, epochs=1, batch_size=11, token_budget=120)
    norms = []
    for number in (1, 2):
        policy = load_policy(folder / "model", Hardware.choose("cpu", "fp32"))
        ppo = Ppo(policy, config, RolloutConfig())
        checkpoint = folder / f"checkpoint-{ppo.engine.ranks}-{zero}"
        checkpoint.mkdir(exist_ok=True)
        if number == 2:
            ppo.engine.load(checkpoint)
        norms.append(ppo.update(episodes, number, Random(0))["gradient_norm"])
        ppo.engine.save(checkpoint)
    by_kind = {sample.transition.action.final: sample for sample in experiences(episodes, config)}
    ppo.engine.accumulate(Surrogate(policy, config, RolloutConfig()), [by_kind[False], by_kind[True]])
    norms.append(ppo.engine.step())
    with ppo.engine.gathered():
        return {name: weight.clone() for name, weight in trained_weights(policy).items()}, norms


def one_of_two(rank, folder):
    os.environ["GLOO_SOCKET_IFNAME"] = "lo"
    torch.set_num_threads(1)
    torch.distributed.init_process_group("gloo", f"file://{folder / 'store'}", rank=rank, world_size=2)
    torch.save([updated(folder, zero) for zero in STAGES], folder / f"rank-{rank}")
    torch.distributed.destroy_process_group()


@pytest.mark.skipif(torch.cuda.is_available(), reason="DeepSpeed takes one kind of device in a process")
def test_the_update_depends_on_neither_the_learners_nor_the_stage(
    make_policy, toy_problems, tmp_path, monkeypatch
):
    monkeypatch.setattr("policy.t5.writer.MAX_NEW_TOKENS", 6)
    save_policy(policy := make_policy(), tmp_path / "model")
    rollout = Actor(policy, RolloutConfig(), Nldr("fixed"), None, policy).collect(toy_problems[3:8], seed=0)
    (tmp_path / "episodes").write_bytes(pickle.dumps(rollout.episodes))
    torch.multiprocessing.spawn(one_of_two, (tmp_path,), nprocs=2)
    (expected, expected_norms), *results = [updated(tmp_path, zero) for zero in STAGES]
    results += [result for rank in (0, 1) for result in torch.load(tmp_path / f"rank-{rank}")]
    others, norms = zip(*results, strict=True)
    # Adam divides by the gradient's size, so the weights alone would not show one that is twice too large.
    assert list(norms) == [pytest.approx(expected_norms, rel=0.02)] * 11

    def distance(first, second):
        return sum(((first[name] - second[name]) ** 2).sum() for name in first).sqrt().item()

    moved = distance(expected, trained_weights(policy))
    assert moved > 0.1 and [distance(expected, weights) / moved for weights in others] == pytest.approx(
        [0] * 11, abs=0.02
    )
