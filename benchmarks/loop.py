"""Updates of the real training loop, without its evaluations and checkpoints."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import torch

from actors.runner import RunnerSetup
from benchmarks.bench import Bench
from cluster.config import ClusterConfig
from cluster.curriculum import Curriculum
from cluster.deployment import Deployment
from cluster.launch import running
from cluster.plan import Plan, Update
from cluster.servers.pool import ServerRequest
from configs.loading import build_reward
from entailment.problem import Problem
from learner.config import PpoConfig
from learner.worker import LearnerSetup


def updates(
    bench: Bench,
    problems: Sequence[Problem],
    cluster: ClusterConfig,
    count: int = 1,
    per_update: int | None = None,
    ppo: PpoConfig | None = None,
) -> Iterator[Update]:
    """`count` updates. An unmeasured one on other problems first loads the models, and leaves caches cold."""
    config, reward, ppo = bench.config, build_reward(bench.config), ppo or bench.ppo
    policy = bench.folder, config.policy.device, config.policy.precision
    runner = RunnerSetup(*policy, config.rollout, reward, with_reference=bool(ppo.kl))
    # Without lag, as in the baselines, each update's time holds all of its own work.
    cluster = replace(cluster, lag=0)
    with Deployment() as deployment:
        # The learner runs in this process and sets its thread count, which is put back afterwards.
        deployment.callback(torch.set_num_threads, torch.get_num_threads())
        deployment.begin(None, cluster, config.policy.device, len(reward.roles), bench.scratch)
        deployment.serve(reward.roles, ServerRequest(config.models, config.server, cluster.replicas))
        others = config.data.load("train").problems[: max(cluster.actors, (per_update or len(problems)) // 8)]
        ppo = replace(ppo, updates=1 + count)
        client = replace(config.client, addresses=deployment.servers.addresses())
        plan = Plan(Curriculum(others, len(others), config.seed), ppo, cluster, lambda: client)
        with (
            deployment.ray() as layout,
            running(plan, layout, runner, LearnerSetup(*policy, ppo, config.rollout)) as algorithm,
        ):
            algorithm.train()
            curriculum = Curriculum(problems, per_update or len(problems), config.seed)
            algorithm.plan = replace(plan, curriculum=curriculum)
            for _ in range(count):
                algorithm.train()
                yield algorithm.last_update
