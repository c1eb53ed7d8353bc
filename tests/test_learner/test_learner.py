from dataclasses import replace
from itertools import islice
from random import Random
from unittest import mock

import pytest
import torch

from actors.actor import Actor
from actors.config import RolloutConfig
from actors.rewards.base import StepReward
from actors.rewards.nldr import Nldr
from actors.rollout import greedy
from entailment.errors import InputError, TreewardError
from learner.checkpoints import Checkpoints
from learner.config import FitConfig, PpoConfig
from learner.ppo import Ppo
from learner.supervised import fit
from modeling.adapters import trained_weights
from policy.warm_start import WarmStart
from reward_servers.roles import RewardUnavailable

ROLLOUT = RolloutConfig(top_k=4, temperature=0.6, conclusion_temperature=0.8)


@pytest.fixture(autouse=True)
def short_episodes(monkeypatch):
    monkeypatch.setattr("entailment.state.MAX_DEPTH", 4)
    monkeypatch.setattr("policy.t5.writer.MAX_NEW_TOKENS", 8)


def collect(make_policy, problems, reward=None, models=None, rollout=ROLLOUT, **options):
    policy, reference = (make_policy(**options).for_inference() for _ in range(2))
    return Actor(policy, rollout, reward or Nldr("fixed"), models, reference).collect(problems * 2, seed=0)


def copy(policy):
    return {name: weight.clone() for name, weight in trained_weights(policy).items()}


def changed(policy, before):
    return {
        name.split(".")[0]
        for name, weight in trained_weights(policy).items()
        if not weight.equal(before[name])
    }


@pytest.mark.parametrize(
    ("options", "tolerance"),
    [
        ({}, 1e-5),
        ({"encode_once": False, "copy_words": False}, 1e-5),
        ({"lora_rank": 2}, 1e-5),
        ({"precision": "bf16"}, 2e-2),
    ],
)
def test_the_first_ratio_is_1(make_policy, toy_problems, options, tolerance):
    episodes, policy = collect(make_policy, toy_problems, **options).episodes, make_policy(**options)
    policy.t5.dropout.p = 0.1
    config = PpoConfig(rate=0, head_rate=0, critic_updates=0, batch_size=7, token_budget=100)
    metrics = Ppo(policy.train(), config, ROLLOUT).update(episodes, 1, Random(0))
    assert any(t.tokens for episode in episodes for t in episode.transitions)
    for name in ("logp_gap", "token_logp_gap", "drift", "token_drift", "kl", "token_kl", "clip_fraction"):
        assert abs(metrics[name]) < tolerance, name


def test_the_critic_learns_before_the_policy_moves(make_policy, toy_problems):
    episodes, policy = collect(make_policy, toy_problems).episodes, make_policy()
    ppo, before = Ppo(policy, PpoConfig(critic_updates=1), ROLLOUT), copy(policy)
    ppo.update(episodes, 1, Random(0))
    assert changed(policy, before) == {"critic"}
    ppo.update(episodes, 2, Random(0))
    assert changed(policy, before) == {"critic", "heads", "pointer", "t5"}


@pytest.mark.parametrize("successor", ["time", "parent"])
def test_a_rewarded_choice_and_its_words_become_likelier(make_policy, toy_problems, successor):
    episode = next(e for e in collect(make_policy, toy_problems).episodes if e.transitions[0].tokens)
    step, policy = episode.transitions[0], make_policy()
    episode = replace(episode, rewards=[StepReward(10.0 * (t is step)) for t in episode.transitions])
    config = PpoConfig(rate=1e-3, critic_updates=0, center=False, supervised=0, successor=successor)
    Ppo(policy, config, ROLLOUT).update([episode], 1, Random(0))
    logp = policy.assess([step.state], [step.candidates]).logp[0].cpu()
    assert logp.softmax(0)[step.chosen] > torch.tensor(step.behaviour.candidates).softmax(0)[step.chosen]
    assert policy.token_logps([step.prompt], [step.tokens], 0.8)[0].sum() > sum(step.behaviour.tokens)


def test_the_token_budget_and_zero_stage_do_not_change_the_update(make_policy, toy_problems):
    episodes, results = collect(make_policy, toy_problems).episodes, []
    for options in ({}, {"token_budget": 50, "zero": 1}):
        policy = make_policy()
        Ppo(policy, PpoConfig(critic_updates=0, **options), ROLLOUT).update(episodes, 1, Random(0))
        results.append(policy.assess([p.start for p in toy_problems], [[((0, 1), False)]] * 12).logp)
    torch.testing.assert_close(*results, atol=1e-4, rtol=0)


def test_the_warm_start_learns_its_trees(make_policy, toy_problems, tmp_path):
    policy = make_policy(tune_embeddings=True)
    list(fit(WarmStart(policy, toy_problems, 0.2), FitConfig(epochs=90, rate=5e-3), Checkpoints(tmp_path), 0))
    trees = greedy(policy, [problem.start for problem in toy_problems], ROLLOUT)
    assert sum(tree == problem.gold for tree, problem in zip(trees, toy_problems, strict=True)) >= 10


@pytest.mark.skipif(torch.cuda.is_available(), reason="a GPU sums in no fixed order")
def test_an_interrupted_fit_ends_where_a_whole_one_does(make_policy, toy_problems, tmp_path):
    def train(folder, steps=None):
        policy = make_policy()
        policy.t5.dropout.p = 0.1
        config = FitConfig(epochs=2, batch_size=9, checkpoint_seconds=0)
        done = islice(fit(WarmStart(policy, toy_problems, 0.5), config, Checkpoints(folder), 0), steps)
        return policy, [step.step for step in done]

    whole, steps = train(tmp_path / "whole")
    half = len(steps) // 2  # the end of an epoch
    train(tmp_path / "parts", half)
    resumed, rest = train(tmp_path / "parts")
    assert rest == steps[half:] and not changed(resumed, copy(whole))
    assert Checkpoints(tmp_path / "parts").steps() == steps[-2:]


def test_a_gold_step_that_the_rules_exclude_is_counted_and_skipped(make_policy, toy_problems, tmp_path):
    spare = replace(toy_problems[-1], exhaustive=True)  # so its final step leaves facts unused
    objective = WarmStart(make_policy(), [spare])
    steps = list(fit(objective, FitConfig(epochs=1, batch_size=1), Checkpoints(tmp_path), 0))
    assert objective.skipped() == [step.metrics["selection_loss"] for step in steps].count(0) == 1


def test_a_loss_that_is_not_finite_stops_training(make_policy, toy_problems, tmp_path):
    policy = make_policy()
    policy.pointer.aim.weight.data.fill_(torch.inf)
    with pytest.raises(TreewardError, match="The loss is nan"):
        list(fit(WarmStart(policy, toy_problems), FitConfig(), Checkpoints(tmp_path), 0))


def test_a_failed_call_drops_its_episodes_and_invents_no_reward(make_policy, toy_problems):
    answers = iter([RewardUnavailable("The nli server failed.")])

    def ask(_, pairs):
        if error := next(answers, None):
            raise error
        return [0.25] * len(pairs)

    rollout = collect(make_policy, toy_problems, Nldr("nli", signed=False), mock.Mock(ask=ask))
    assert rollout.failures == ["The nli server failed."] and 0 < len(rollout.episodes) < 24
    assert {reward.value for episode in rollout.episodes for reward in episode.rewards} == {0.25}


@pytest.mark.parametrize(
    ("rewards", "message"), [([], "one value for each step"), ([StepReward(torch.nan)], "gave nan")]
)
def test_a_broken_reward_is_named(make_policy, toy_problems, rewards, message):
    with pytest.raises(InputError, match=message):
        collect(
            make_policy, toy_problems, lambda attempts, _: [rewards * len(a.tree.steps) for a in attempts]
        )
