"""Turns problems into rewarded episodes, asking the servers while generation goes on."""

import math
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace

import torch

from actors.config import RolloutConfig
from actors.episode import Episode
from actors.reference import with_reference
from actors.rewards.base import Attempt, Reward
from actors.rollout import Finished, roll_out
from actors.stopping import stop_rule
from entailment.errors import require
from entailment.problem import Problem
from modeling.fingerprint import weights_number
from policy.model import Policy
from reward_servers.roles import Models, RewardUnavailable

PATIENCE = 2
"""After so many failed reward calls the rest of a batch is dropped, since each may be slow to fail."""


@dataclass
class RolloutBatch:
    episodes: list[Episode] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    """Why episodes are missing. One whose reward cannot be had is dropped."""
    rollout_seconds: float = 0.0
    reward_seconds: float = 0.0
    weights: int = 0
    """The fingerprint of the weights that sampled the episodes."""


@dataclass(frozen=True)
class Actor:
    policy: Policy
    config: RolloutConfig
    reward: Reward
    models: Models
    reference: Policy | None = None

    def collect(self, problems: Sequence[Problem], seed: int, *, to_learn: bool = True) -> RolloutBatch:
        """One episode for each entry of `problems`. With `to_learn`, steps get reference probabilities."""
        rollout, started = RolloutBatch(weights=weights_number(self.policy)), time.monotonic()
        rng = torch.Generator().manual_seed(seed)
        stop = stop_rule(self.config, self.models)
        calls = []
        # With a single scoring thread, the batches that the servers see do not depend on timing.
        with ThreadPoolExecutor(1) as scorer:
            try:
                for finished in roll_out(self.policy, [p.start for p in problems], self.config, rng, stop):
                    calls.append(scorer.submit(self._score, problems, finished, rollout))
            except RewardUnavailable as error:
                rollout.failures.append(str(error))
            rollout.rollout_seconds = time.monotonic() - started
        for call in calls:
            call.result()
        if to_learn and self.reference:
            steps = [transition for episode in rollout.episodes for transition in episode.transitions]
            known = iter(with_reference(self.reference, steps, self.config.conclusion_temperature))
            rollout.episodes = [
                replace(episode, transitions=[next(known) for _ in episode.transitions])
                for episode in rollout.episodes
            ]
        return rollout

    def _score(self, problems: Sequence[Problem], finished: list[Finished], rollout: RolloutBatch) -> None:
        if len(rollout.failures) >= PATIENCE:
            return
        started = time.monotonic()
        try:
            rewards = self.reward([Attempt(problems[one.number], one.tree) for one in finished], self.models)
        except RewardUnavailable as error:
            rollout.failures.append(str(error))
            return
        name = type(self.reward).__name__
        counts = [len(one.transitions) for one in finished]
        require(list(map(len, rewards)) == counts, f"The reward {name} must give one value for each step.")
        for (number, tree, transitions), own in zip(finished, rewards, strict=True):
            episode = Episode(problems[number], tree, transitions, own)
            require(
                math.isfinite(episode.total),
                f"The reward {name} gave {episode.total} on {episode.problem.id}.",
            )
            rollout.episodes.append(episode)
        rollout.reward_seconds += time.monotonic() - started
