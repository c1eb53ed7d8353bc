"""The actor-learner loop as an RLlib `Algorithm`."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any

import ray
from ray.exceptions import RayTaskError
from ray.rllib.algorithms import Algorithm

from actors.actor import RolloutBatch
from actors.episode import Episode
from actors.rollout import GREEDY_BATCH
from cluster.config import ClusterConfig
from cluster.curriculum import Curriculum
from cluster.waiting import RETRIES, gathered, raise_any_death
from entailment.errors import TreewardError
from entailment.problem import Problem
from entailment.tree import Tree
from reward_servers.roles import RewardUnavailable
from reward_servers.serving.config import ClientConfig


@dataclass(frozen=True)
class Plan:
    curriculum: Curriculum
    episodes: int
    updates: int
    cluster: ClusterConfig
    client: Callable[[], ClientConfig]
    """Asked for each batch, since a server that was replaced may have moved."""


@dataclass(frozen=True)
class Update:
    metrics: dict[str, float]
    episodes: list[Episode]


class TreePpo(Algorithm):
    """Episodes for update u are requested with the weights of update u - 1 - lag, so none is ever too old."""

    def begin(self, plan: Plan) -> None:
        self.plan, self.version = plan, 0
        self.is_whole = True
        """False while an update is half applied, when a checkpoint would be wrong."""
        self._actors = list(self.env_runner_group._worker_manager.actors().values())
        self._requested: dict[int, tuple[int, list[ray.ObjectRef]]] = {}
        self._collected: Update | None = None
        self._publish()

    def step(self) -> dict[str, float]:
        """In place of RLlib's, whose health checks and syncs would wait for busy actors."""
        self.training_step()
        return dict(self.last_update.metrics)

    def collect(self) -> Update:
        """The next update's episodes. It changes no weight, so it may be interrupted at any point."""
        if self._collected:
            return self._collected
        self._started, number, plan = time.monotonic(), self.version + 1, self.plan
        for ahead in range(number, min(number + plan.cluster.lag, plan.updates) + 1):
            if ahead not in self._requested:
                self._request(ahead)
        wanted = plan.curriculum.per_update * plan.episodes
        rollouts, dropped = self._gather(self._requested[number][1], wanted, lambda: self._request(number))
        episodes = [episode for rollout in rollouts for episode in rollout.episodes]
        metrics = {
            "return": fmean(episode.total for episode in episodes),
            "steps": fmean(len(episode.transitions) for episode in episodes),
            "lag": self.version - self._requested.pop(number)[0],
            "dropped": dropped,
            "actor_weights": fmean(rollout.weights for rollout in rollouts),
            "rollout_episodes_per_second": len(episodes) / max(h.rollout_seconds for h in rollouts),
            "reward_episodes_per_second": len(episodes) / max(h.reward_seconds for h in rollouts),
        }
        self._collected = Update(metrics, episodes)
        return self._collected

    def training_step(self) -> None:
        batch, number = self.collect(), self.version + 1
        self.is_whole = False
        ranks = self._on_learners(
            "learn", batch.episodes, number, f"{self.plan.curriculum.seed} update {number}"
        )
        self.version, self._collected, self.is_whole = number, None, True
        self._publish()
        metrics = batch.metrics | {name: fmean(rank[name] for rank in ranks) for name in ranks[0]}
        metrics["episodes_per_second"] = len(batch.episodes) / (time.monotonic() - self._started)
        self.last_update = Update(metrics, batch.episodes)

    def solve(self, problems: Sequence[Problem]) -> list[Tree]:
        """Greedy trees from the current weights."""
        calls = self._on_actors("solve", [([p.start for p in part],) for part in _parts(problems)])
        return [
            tree for trees in gathered(calls, "actors", self.plan.cluster.stall_seconds) for tree in trees
        ]

    def mean_return(self, problems: Sequence[Problem]) -> float:
        """Of one sampled episode a problem, with the same random numbers for every set of weights."""

        def request() -> list[ray.ObjectRef]:
            return self._sample("probe", _parts(problems), to_learn=False)

        rollouts, _ = self._gather(request(), len(problems), request)
        return fmean(episode.total for rollout in rollouts for episode in rollout.episodes)

    def export(self, folder: Path) -> None:
        self._on_learners("export", folder)

    def save_checkpoint(self, checkpoint_dir: str) -> None:
        self._on_learners("save_engine", Path(checkpoint_dir))
        Path(checkpoint_dir, "version").write_text(str(self.version))

    def load_checkpoint(self, checkpoint_dir: str) -> None:
        self._on_learners("load_engine", Path(checkpoint_dir))
        self.version = int(Path(checkpoint_dir, "version").read_text())
        self._publish()

    def cleanup(self) -> None:
        """RLlib would ask each worker to stop, and wait for one that is busy, dead or stuck."""
        group = self.learner_group
        for worker in (*self.env_runner_group._worker_manager.actors().values(), *(group._workers or ())):
            ray.kill(worker)
        if group.is_local:
            group._learner.close()
        group._is_shut_down = True

    def _setup_logdir(self) -> None:
        """Tune would leave an empty folder in `~/ray_results` for every run."""

    def _publish(self) -> None:
        self._weights = self.version, ray.put(self._on_learners("weights")[0])

    def _request(self, number: int) -> list[ray.ObjectRef]:
        problems, actors = self.plan.curriculum.batch(number), len(self._actors)
        shares = [[p for p in problems[i::actors] for _ in range(self.plan.episodes)] for i in range(actors)]
        self._requested[number] = self.version, self._sample(f"update {number}", shares, to_learn=True)
        return self._requested[number][1]

    def _sample(self, tag: str, shares: Sequence[Sequence[Problem]], to_learn: bool) -> list[ray.ObjectRef]:
        rng, client = Random(f"{self.plan.curriculum.seed} {tag}"), self.plan.client()
        return self._on_actors("sample", [(client, share, rng.getrandbits(63), to_learn) for share in shares])

    def _gather(
        self, calls: list[ray.ObjectRef], wanted: int, again: Callable[[], list[ray.ObjectRef]]
    ) -> tuple[list[RolloutBatch], int]:
        """What is left after a large loss is mostly short trees, which need no server, so it is not used."""
        cluster, dropped = self.plan.cluster, 0
        for attempt in range(cluster.attempts):
            rollouts: list[RolloutBatch] = gathered(
                again() if attempt else calls, "actors", cluster.stall_seconds
            )
            missing = wanted - sum(len(rollout.episodes) for rollout in rollouts)
            if missing <= cluster.max_dropped * wanted:
                return rollouts, dropped + missing
            dropped += wanted
        raise RewardUnavailable(next(failure for rollout in rollouts for failure in rollout.failures))

    def _on_actors(self, method: str, jobs: Sequence[tuple[Any, ...]]) -> list[ray.ObjectRef]:
        """Job i goes to actor i, round robin, so that no result depends on which actor is quicker."""
        methods = [getattr(actor, method).options(max_task_retries=RETRIES) for actor in self._actors]
        return [methods[i % len(methods)].remote(self._weights, *job) for i, job in enumerate(jobs)]

    def _on_learners(self, method: str, *arguments: Any) -> list[Any]:
        if self.learner_group.is_local:
            return [getattr(self.learner_group._learner, method)(*arguments)]
        shared = list(map(ray.put, arguments))
        calls = [getattr(learner, method).remote(*shared) for learner in self.learner_group._workers]
        try:
            return gathered(calls, "learners", self.plan.cluster.stall_seconds)
        except RayTaskError, TreewardError:
            raise_any_death(calls)  # the others fail too when one dies, and may be first to say so
            raise


def _parts(problems: Sequence[Problem]) -> list[Sequence[Problem]]:
    return [problems[i : i + GREEDY_BATCH] for i in range(0, len(problems), GREEDY_BATCH)]
