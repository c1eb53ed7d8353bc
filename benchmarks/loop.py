"""Updates of the real training loop, without its evaluations and checkpoints."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import torch

from actors.runner import RunnerSetup
from benchmarks.bench import Bench
from cluster.algorithm import Plan, Update
from cluster.config import ClusterConfig
from cluster.curriculum import Curriculum
from cluster.deployment import Deployment
from cluster.launch import running
from cluster.servers.pool import ServerRequest
from configs.loading import build_reward
from entailment.problem import Problem
from learner.worker import LearnerSetup


def updates(
    bench: Bench,
    problems: Sequence[Problem],
    cluster: ClusterConfig,
    count: int = 1,
    per_update: int | None = None,
) -> Iterator[Update]:
    """After one on other problems, which loads the models and leaves the caches cold."""
    config, reward = bench.config, build_reward(bench.config)
    policy = bench.folder, config.policy.device, config.policy.precision
    runner = RunnerSetup(*policy, config.rollout, reward, with_reference=False)
    cluster = replace(cluster, lag=0)  # as the baselines, and so that an update holds all of its own work
    with Deployment() as deployment:
        deployment.callback(torch.set_num_threads, torch.get_num_threads())  # the learner sets this process's
        deployment.begin(None, cluster, config.policy.device, len(reward.roles), bench.scratch)
        deployment.serve(reward.roles, ServerRequest(config.models, config.server, cluster.replicas))
        others = config.data.load("train").problems[: max(cluster.actors, (per_update or len(problems)) // 8)]
        client = replace(config.client, addresses=deployment.servers.addresses())
        plan = Plan(Curriculum(others, len(others), config.seed), 1, 1, cluster, lambda: client)
        with (
            deployment.ray() as layout,
            running(plan, layout, runner, LearnerSetup(*policy, bench.ppo, config.rollout)) as algorithm,
        ):
            algorithm.train()
            curriculum = Curriculum(problems, per_update or len(problems), config.seed)
            algorithm.plan = replace(plan, curriculum=curriculum, updates=1 + count)
            for _ in range(count):
                algorithm.train()
                yield algorithm.last_update
