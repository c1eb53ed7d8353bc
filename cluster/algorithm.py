"""The actor-learner loop as an RLlib `Algorithm`."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any

import ray
from ray.rllib.algorithms import Algorithm

from actors.actor import Harvest
from actors.episode import Episode
from actors.rollout import GREEDY_BATCH
from cluster.config import ClusterConfig
from cluster.curriculum import Curriculum
from cluster.pool import Pool
from entailment.problem import Problem
from entailment.tree import Tree
from learner.worker import DeepSpeedLearner
from reward_servers.roles import RewardUnavailable


@dataclass(frozen=True)
class Plan:
    curriculum: Curriculum
    episodes: int
    updates: int
    cluster: ClusterConfig


@dataclass(frozen=True)
class Update:
    metrics: dict[str, float]
    episodes: list[Episode]


class TreePpo(Algorithm):
    """Episodes for update u are requested with the weights of update u - 1 - lag, so none is ever too old."""

    def setup(self, config: Any) -> None:
        super().setup(config)
        self.plan: Plan = config.learner_config_dict["plan"]
        self.version = 0
        self._pool, self._requested = Pool(self.env_runner_group), dict[int, int]()
        self._publish()

    def training_step(self) -> None:
        started, number, plan = time.monotonic(), self.version + 1, self.plan
        for ahead in range(number, min(number + plan.cluster.lag, plan.updates) + 1):
            if ahead not in self._requested:
                self._request(ahead)
        harvests, dropped = self._gather(
            f"update {number}", plan.curriculum.per_update * plan.episodes, lambda: self._request(number)
        )
        lag = self.version - self._requested.pop(number)
        episodes = [episode for harvest in harvests for episode in harvest.episodes]
        seed = f"{plan.curriculum.seed} update {number}"
        ranks = self._on_learners(lambda learner: learner.learn(episodes, number, seed))
        self.version = number
        self._publish()
        metrics = {
            "return": fmean(episode.total for episode in episodes),
            "steps": fmean(len(episode.transitions) for episode in episodes),
            "lag": lag,
            "dropped": dropped,
            **{name: fmean(rank[name] for rank in ranks) for name in ranks[0]},
            "rollout_episodes_per_second": len(episodes) / max(h.rollout_seconds for h in harvests),
            "reward_episodes_per_second": len(episodes) / max(h.reward_seconds for h in harvests),
            "episodes_per_second": len(episodes) / (time.monotonic() - started),
        }
        self.last_update = Update(metrics, episodes)

    def solve(self, problems: Sequence[Problem]) -> list[Tree]:
        """Greedy trees from the current weights."""
        jobs = [{"weights": self._weights, "starts": [p.start for p in part]} for part in _parts(problems)]
        self._pool.submit("solve", "solve", jobs)
        return [tree for trees in self._pool.results("solve") for tree in trees]

    def mean_return(self, problems: Sequence[Problem]) -> float:
        """Of one sampled episode a problem, with the same random numbers for every set of weights."""

        def request() -> None:
            self._sample("probe", _parts(problems), to_learn=False)

        request()
        harvests, _ = self._gather("probe", len(problems), request)
        return fmean(episode.total for harvest in harvests for episode in harvest.episodes)

    def export(self, folder: Path) -> None:
        self._on_learners(lambda learner: learner.export(folder))

    def save_checkpoint(self, checkpoint_dir: str) -> None:
        self._on_learners(lambda learner: learner.save_engine(Path(checkpoint_dir)))
        Path(checkpoint_dir, "version").write_text(str(self.version))

    def load_checkpoint(self, checkpoint_dir: str) -> None:
        self._on_learners(lambda learner: learner.load_engine(Path(checkpoint_dir)))
        self.version = int(Path(checkpoint_dir, "version").read_text())
        self._publish()

    def _setup_logdir(self) -> None:
        """Tune would leave an empty folder in `~/ray_results` for every run."""

    def _publish(self) -> None:
        self._weights = self.version, ray.put(self._on_learners(lambda learner: learner.weights())[0])

    def _request(self, number: int) -> None:
        problems, actors = self.plan.curriculum.batch(number), self.plan.cluster.actors
        shares = [[p for p in problems[i::actors] for _ in range(self.plan.episodes)] for i in range(actors)]
        self._sample(f"update {number}", shares, to_learn=True)
        self._requested[number] = self.version

    def _sample(self, tag: str, shares: Sequence[Sequence[Problem]], to_learn: bool) -> None:
        rng = Random(f"{self.plan.curriculum.seed} {tag}")
        common = {"weights": self._weights, "to_learn": to_learn}
        self._pool.submit(
            tag, "sample", [common | {"problems": s, "seed": rng.getrandbits(63)} for s in shares]
        )

    def _gather(self, tag: str, wanted: int, again: Callable[[], None]) -> tuple[list[Harvest], int]:
        """What is left after a large loss is mostly short trees, which need no server, so it is not used."""
        cluster, dropped = self.plan.cluster, 0
        for attempt in range(cluster.attempts):
            if attempt:
                again()
            harvests: list[Harvest] = self._pool.results(tag)
            missing = wanted - sum(len(harvest.episodes) for harvest in harvests)
            if missing <= cluster.max_dropped * wanted:
                return harvests, dropped + missing
            dropped += wanted
        raise RewardUnavailable(next(failure for harvest in harvests for failure in harvest.failures))

    def _on_learners(self, call: Callable[[DeepSpeedLearner], Any]) -> list[Any]:
        results = list(self.learner_group.foreach_learner(call))
        for result in results:
            if not result.ok:
                raise result.get()
        return [result.get() for result in results]


def _parts(problems: Sequence[Problem]) -> list[Sequence[Problem]]:
    return [problems[i : i + GREEDY_BATCH] for i in range(0, len(problems), GREEDY_BATCH)]
