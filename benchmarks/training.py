"""Rollouts, the learner, and the whole training loop."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from actors.episode import Episode
from actors.rewards.base import Attempt
from benchmarks.baselines.timing import baseline_seconds
from benchmarks.bench import Bench
from benchmarks.comparison import Comparison, seconds
from benchmarks.loop import updates
from benchmarks.operations import learner_rate, matmul_rate
from benchmarks.sampling import sampled
from configs.loading import build_reward
from entailment.problem import Problem
from learner.config import PpoConfig
from learner.ppo import Ppo
from policy.model import Policy
from reward_servers.models.loading import LocalModels

TASKS = (1, 2)
EPISODES = "episodes/s"
PUBLISHED_SHARE = 16
"""That loop is timed on one step in so many."""


def train(bench: Bench) -> Iterator[Comparison]:
    """Ours is one update of the real loop on Ray, with its servers and the transfer of weights."""
    for task in TASKS:
        yield from _trained(bench, task, bench.ppo, "")


def defaults(bench: Bench) -> Iterator[Comparison]:
    """The same as users run it: with the KL penalty, the supervised loss and several episodes a problem."""
    for task in TASKS:
        yield from _trained(bench, task, replace(bench.config.ppo, critic_updates=0), "with the defaults")


def _trained(bench: Bench, task: int, ppo: PpoConfig, part: str) -> Iterator[Comparison]:
    problems = bench.problems(task, max(1, bench.steps // ppo.episodes))
    (update,) = updates(bench, problems, bench.config.cluster, ppo=ppo)
    episodes, rate = update.episodes, update.metrics["episodes_per_second"]
    reward, models, policy = build_reward(bench.config), LocalModels(bench.config.models), bench.policy()
    other = bench.config.data.load("train").problems[:4]
    reward([Attempt(one.problem, one.tree) for one in _sampled(bench, policy, other)], models)
    rewards = seconds(reward, [Attempt(one.problem, one.tree) for one in episodes], models)
    published = _published(episodes) if task == 1 and not part else 0
    for name, taken in baseline_seconds(policy, ppo, episodes, published, learns=True):
        yield Comparison("train", task, name, EPISODES, rate, len(episodes) / (sum(taken) + rewards), part)


def rollout(bench: Bench) -> Iterator[Comparison]:
    policy = bench.policy()
    actor = bench.policy().for_inference()
    for task in TASKS:
        problems = bench.problems(task)
        _sampled(bench, actor, problems[-2:])
        episodes: list[Episode] = []
        ours = seconds(lambda own, into: into.extend(_sampled(bench, actor, own)), problems, episodes)
        published = _published(episodes) if task == 1 else 0
        for name, (taken, _) in baseline_seconds(policy, bench.ppo, episodes, published, learns=False):
            yield Comparison("rollout", task, name, EPISODES, len(episodes) / ours, len(episodes) / taken)


def learner(bench: Bench) -> Iterator[Comparison]:
    """One minibatch, with its optimizer step."""
    actor, peak = bench.policy().for_inference(), matmul_rate(bench.hardware)
    for task in TASKS:
        episodes = _sampled(bench, actor, bench.problems(task, min(bench.steps, bench.ppo.batch_size)))
        whole = sum(len(episode.transitions) for episode in episodes)
        ppo = Ppo(bench.policy(), replace(bench.ppo, epochs=1, batch_size=whole), bench.config.rollout)
        yield Comparison("learner", task, "matmul", "GFLOP/s", learner_rate(ppo, episodes), peak)


def _sampled(bench: Bench, policy: Policy, problems: Sequence[Problem]) -> list[Episode]:
    return sampled(policy, problems, bench.config.rollout, bench.config.seed)


def _published(episodes: Sequence[Episode]) -> int:
    return max(1, sum(len(episode.transitions) for episode in episodes) // PUBLISHED_SHARE)
