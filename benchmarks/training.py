"""Rollouts, the learner, and the whole training loop."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

import torch
from torch.utils.flop_counter import FlopCounterMode

from actors.actor import Actor
from actors.episode import Episode
from actors.rewards.base import Attempt
from actors.rewards.nldr import Nldr
from benchmarks.baselines.batched import Batched
from benchmarks.baselines.published import Published
from benchmarks.baselines.replay import TextStep, as_text
from benchmarks.bench import Bench
from benchmarks.comparison import Comparison, seconds
from benchmarks.loop import updates
from configs.loading import build_reward
from entailment.problem import Problem
from learner.ppo import Ppo
from policy.model import Policy
from reward_servers.models.loading import LocalModels

TASKS = (1, 2)
EPISODES = "episodes/s"
PUBLISHED_SHARE = 16
"""That loop takes each step alone, so one in so many, evenly spread over their lengths, gives its rate."""


def train(bench: Bench) -> Iterator[Comparison]:
    """Ours is one update of the real loop on Ray, with its servers and the transfer of weights."""
    reward = build_reward(bench.config)
    for task in TASKS:
        (update,) = updates(bench, bench.problems(task), bench.config.cluster)
        episodes, rate = update.episodes, update.metrics["episodes_per_second"]
        models, policy = LocalModels(bench.config.models), bench.policy()
        other = bench.config.data.load("train").problems[:4]
        reward([Attempt(one.problem, one.tree) for one in _sampled(bench, policy, other)], models)
        rewards = seconds(reward, [Attempt(one.problem, one.tree) for one in episodes], models)
        for name, taken in _baselines(bench, policy, _steps(policy, episodes), task, learns=True):
            yield Comparison("train", task, name, EPISODES, rate, len(episodes) / (taken + rewards))


def rollout(bench: Bench) -> Iterator[Comparison]:
    policy = bench.policy()
    actor = bench.policy().for_inference()
    for task in TASKS:
        problems = bench.problems(task)
        _sampled(bench, actor, problems[-2:])
        episodes: list[Episode] = []
        ours = seconds(lambda own, into: into.extend(_sampled(bench, actor, own)), problems, episodes)
        for name, taken in _baselines(bench, policy, _steps(policy, episodes), task, learns=False):
            yield Comparison("rollout", task, name, EPISODES, len(episodes) / ours, len(episodes) / taken)


def learner(bench: Bench) -> Iterator[Comparison]:
    """One minibatch, with its optimizer step. torch counts its matrix products in a pass of its own."""
    hardware, actor = bench.hardware, bench.policy().for_inference()
    size = 8192 if hardware.device.type == "cuda" else 2048
    matrix = torch.randn(size, size, device=hardware.device).to(hardware.dtype)
    peak = 2 * size**3 / min(seconds(torch.mm, matrix, matrix) for _ in range(20)) / 1e9
    for task in TASKS:
        episodes = _sampled(bench, actor, bench.problems(task, min(bench.steps, bench.ppo.batch_size)))
        whole = sum(len(episode.transitions) for episode in episodes)
        ppo = Ppo(bench.policy(), replace(bench.ppo, epochs=1, batch_size=whole), bench.config.rollout)
        with FlopCounterMode(display=False) as counter:
            ppo.update(episodes, 1, Random(0))
        rate = counter.get_total_flops() / seconds(ppo.update, episodes, 1, Random(0), rounds=3) / 1e9
        yield Comparison("learner", task, "matmul", "GFLOP/s", rate, peak)


def _sampled(bench: Bench, policy: Policy, problems: Sequence[Problem]) -> list[Episode]:
    actor = Actor(policy, bench.config.rollout, Nldr("fixed"), LocalModels(bench.config.models))
    return actor.collect(problems, bench.config.seed).episodes


def _steps(policy: Policy, episodes: Sequence[Episode]) -> list[TextStep]:
    return as_text(policy, [transition for episode in episodes for transition in episode.transitions])


def _baselines(
    bench: Bench, policy: Policy, steps: list[TextStep], task: int, learns: bool
) -> Iterator[tuple[str, float]]:
    """Each one's seconds for these steps. A little of the work comes first, to warm it up."""
    batched = Batched(policy, bench.ppo)
    batched.roll_out(steps[:1])
    if learns:
        batched.learn(steps[:2])
    yield "batched", seconds(batched.roll_out, steps) + (seconds(batched.learn, steps) if learns else 0)
    if task == 1:
        ordered = sorted(steps, key=lambda step: (bool(step.conclusion), len(step.state)))
        some, published = (
            ordered[PUBLISHED_SHARE // 2 :: PUBLISHED_SHARE] or ordered,
            Published(policy, bench.ppo),
        )
        published.choose(some[:1])
        if learns:
            published.learn(some[:1])
        shared = seconds(published.choose, some) + (seconds(published.learn, some) if learns else 0)
        for name, greedy in (("published", False), ("published, greedy", True)):
            yield name, (shared + seconds(published.write, some, greedy)) * len(steps) / len(some)
