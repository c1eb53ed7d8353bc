"""The actor-learner loop as an RLlib `Algorithm`. Start reading at `TreePpo.training_step`."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

import ray
from ray.exceptions import RayTaskError
from ray.rllib.algorithms import Algorithm

from actors.actor import RolloutBatch
from actors.rollout import GREEDY_BATCH
from cluster.plan import Monitor, Plan, Update
from cluster.waiting import RETRIES, gathered, raise_any_death
from entailment.errors import TreewardError
from entailment.problem import Problem
from entailment.tree import Tree
from learner.interruption import interruption_deferred
from reward_servers.roles import RewardUnavailable


class Sampling(NamedTuple):
    """Episodes that the actors have been asked for."""

    name: str
    episodes: int
    version: int
    """The version of the weights that sample them."""
    calls: list[ray.ObjectRef]
    again: Callable[[], Sampling]
    """Asks for the same problems anew, with the newest weights and servers."""


class TreePpo(Algorithm):
    """`version` counts the updates so far. `cluster.lag` bounds how much older an episode's weights are."""

    def begin(self, plan: Plan) -> None:
        self.plan, self.monitor, self.version = plan, Monitor(), 0
        self.is_whole = True
        """False while an update is half applied, when a checkpoint would be wrong."""
        self._actors = list(self.env_runner_group._worker_manager.actors().values())
        self._ahead: dict[int, Sampling] = {}
        self._publish()

    def training_step(self) -> None:
        """One turn of PPO's cycle."""
        sampling = self._collect()
        batch = self._score(sampling)
        with interruption_deferred():  # Ctrl-C waits until the weights and the records agree.
            self.last_update = self._update(batch)
            self._publish()
            self.monitor.record(self.last_update)
        self.monitor.evaluate()

    def _collect(self) -> Sampling:
        """Set the actors to sample the next update's episodes, and later ones' as far as the lag allows."""
        self._started = time.monotonic()
        for number in self.plan.collectable(self.version):
            if number not in self._ahead:
                problems, actors = self.plan.curriculum.batch(number), len(self._actors)
                visits = range(self.plan.ppo.episodes)
                shares = [[p for p in problems[i::actors] for _ in visits] for i in range(actors)]
                self._ahead[number] = self._sample(f"update {number}", shares, to_learn=True)
        return self._ahead.pop(self.version + 1)

    def _score(self, sampling: Sampling) -> Update:
        """Wait for the episodes and their rewards, which each actor asks the servers for as episodes end."""
        sampling, rollouts, dropped = self._rewarded(sampling)
        episodes = [episode for rollout in rollouts for episode in rollout.episodes]
        metrics = {
            "return": fmean(episode.total for episode in episodes),
            "steps": fmean(len(episode.transitions) for episode in episodes),
            "lag": self.version - sampling.version,
            "dropped": dropped,
            "actor_weights": fmean(rollout.weights for rollout in rollouts),
            "rollout_episodes_per_second": len(episodes) / max(one.rollout_seconds for one in rollouts),
            "reward_episodes_per_second": len(episodes) / max(one.reward_seconds for one in rollouts),
        }
        return Update(self.version + 1, metrics, episodes)

    def _update(self, batch: Update) -> Update:
        """Train the learners on the batch, and add their metrics to it."""
        self.is_whole, seed = False, f"{self.plan.curriculum.seed} update {batch.number}"
        ranks = self._on_learners("learn", batch.episodes, batch.number, seed)
        self.version, self.is_whole = batch.number, True
        metrics = batch.metrics | {name: fmean(rank[name] for rank in ranks) for name in ranks[0]}
        metrics["episodes_per_second"] = len(batch.episodes) / (time.monotonic() - self._started)
        return replace(batch, metrics=metrics)

    def _publish(self) -> None:
        """Put the learners' weights in Ray's object store. Every later call to an actor refers to them."""
        self._weights = self.version, ray.put(self._on_learners("weights")[0])

    def solve(self, problems: Sequence[Problem]) -> list[Tree]:
        """Greedy trees from the current weights."""
        client = self.plan.client()
        calls = self._on_actors("solve", [(client, [p.start for p in part]) for part in _parts(problems)])
        parts = gathered(calls, "actors", self.plan.cluster.stall_seconds)
        return [tree for trees in parts for tree in trees]

    def mean_return(self, problems: Sequence[Problem]) -> float:
        """The mean of one sampled episode for each problem. Every set of weights gets the same seed."""
        _, rollouts, _ = self._rewarded(self._sample("probe", _parts(problems), to_learn=False))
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

    def step(self) -> dict[str, float]:
        """Replaces RLlib's step, whose health checks and syncs would wait for actors that sample ahead."""
        self.training_step()
        return dict(self.last_update.metrics)

    def cleanup(self) -> None:
        """Kill the workers. RLlib would ask each to stop, and wait for one that is busy, dead or stuck."""
        group = self.learner_group
        for worker in (*self.env_runner_group._worker_manager.actors().values(), *(group._workers or ())):
            ray.kill(worker)
        if group.is_local:
            group._learner.close()
        group._is_shut_down = True

    def _setup_logdir(self) -> None:
        """Does nothing, or Tune would leave an empty folder in `~/ray_results` for every run."""

    def _sample(self, name: str, shares: Sequence[Sequence[Problem]], to_learn: bool) -> Sampling:
        """Ask for one episode of each problem, with one call for each share. The name decides the seeds."""
        rng, client = Random(f"{self.plan.curriculum.seed} {name}"), self.plan.client()
        calls = self._on_actors("sample", [(client, one, rng.getrandbits(63), to_learn) for one in shares])
        episodes = sum(map(len, shares))
        return Sampling(name, episodes, self.version, calls, lambda: self._sample(name, shares, to_learn))

    def _rewarded(self, sampling: Sampling) -> tuple[Sampling, list[RolloutBatch], int]:
        """The sampling that was used, its episodes that got rewards, and how many were dropped on the way.

        After a large loss the whole batch is sampled again. What is left of it would be mostly the short
        trees that need no server, and training on those alone would bias the policy.
        """
        cluster, dropped = self.plan.cluster, 0
        for attempt in range(cluster.attempts):
            sampling = sampling.again() if attempt else sampling
            rollouts: list[RolloutBatch] = gathered(sampling.calls, "actors", cluster.stall_seconds)
            missing = sampling.episodes - sum(len(rollout.episodes) for rollout in rollouts)
            cause = next((failure for rollout in rollouts for failure in rollout.failures), "")
            usable = missing <= cluster.max_dropped * sampling.episodes
            dropped += (lost := missing if usable else sampling.episodes)
            if lost:
                self.monitor.warn(
                    f"Dropped {lost} of {sampling.episodes} episodes ({sampling.name}). {cause}"
                )
            if usable:
                return sampling, rollouts, dropped
        raise RewardUnavailable(cause)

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
            # When one learner dies the others fail too, and their errors may arrive before the real cause.
            raise_any_death(calls)
            raise


def _parts(problems: Sequence[Problem]) -> list[Sequence[Problem]]:
    return [problems[i : i + GREEDY_BATCH] for i in range(0, len(problems), GREEDY_BATCH)]
