"""An actor as an RLlib `EnvRunner`."""

import os
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import gymnasium
import ray
import torch
from ray.rllib.core import DEFAULT_MODULE_ID
from ray.rllib.env.env_runner import EnvRunner

from actors.actor import Actor, RolloutBatch
from actors.config import RolloutConfig
from actors.rewards.base import Reward
from actors.rollout import greedy
from actors.stopping import stop_rule
from entailment.problem import Problem
from entailment.state import State
from entailment.tree import Tree
from modeling.adapters import load_trained_weights
from modeling.memory import keep_heap, trim_heap
from policy.model import Policy
from policy.storage import load_for_inference
from reward_servers.serving.client import RewardClient
from reward_servers.serving.config import ClientConfig
from reward_servers.serving.security import TOKEN_VARIABLE

Published = tuple[int, ray.ObjectRef]
"""A version and its weights. They ride with every request, since RLlib's own sync skips a busy runner."""


@dataclass(frozen=True)
class RunnerSetup:
    warm_start: Path
    device: str
    precision: str
    rollout: RolloutConfig
    reward: Reward
    with_reference: bool
    token: str | None = field(default=None, repr=False)
    """The token that the reward servers ask for."""


class Runner(EnvRunner):
    """Each call brings its weights and its servers, so a runner that Ray has restarted can repeat it."""

    def __init__(self, *, config: Any, **options: Any) -> None:
        super().__init__(config=config, **options)
        self._setup: RunnerSetup = config.env_config["setup"]
        self._version: int | None = None
        self._connection: tuple[ClientConfig, RewardClient] | None = None
        torch.set_num_threads(config.env_config["threads"])
        keep_heap()
        if self._setup.token:
            os.environ[TOKEN_VARIABLE] = self._setup.token

    def sample(
        self,
        weights: Published,
        servers: ClientConfig,
        problems: Sequence[Problem],
        seed: int,
        to_learn: bool,
    ) -> RolloutBatch:
        setup = self._setup
        reference = self._reference if setup.with_reference else None
        actor = Actor(self._policy_at(weights), setup.rollout, setup.reward, self._client(servers), reference)
        rollout = actor.collect(problems, seed, to_learn=to_learn)
        trim_heap()
        return rollout

    def solve(self, weights: Published, servers: ClientConfig, starts: Sequence[State]) -> list[Tree]:
        config = self._setup.rollout
        return greedy(self._policy_at(weights), starts, config, stop_rule(config, self._client(servers)))

    @cached_property
    def _policy(self) -> Policy:
        return self._loaded()

    @cached_property
    def _reference(self) -> Policy:
        return self._loaded()

    def _loaded(self) -> Policy:
        return load_for_inference(self._setup.warm_start, self._setup.device, self._setup.precision)

    def _policy_at(self, weights: Published) -> Policy:
        version, reference = weights
        if version != self._version:
            with warnings.catch_warnings(action="ignore"):  # torch warns that Ray's arrays are read-only.
                tensors = {name: torch.from_numpy(array) for name, array in ray.get(reference).items()}
            load_trained_weights(self._policy, tensors)
            self._policy.for_inference()
            self._version = version
        return self._policy

    def _client(self, servers: ClientConfig) -> RewardClient:
        if not self._connection or self._connection[0] != servers:
            if self._connection:
                self._connection[1].close()
            self._connection = servers, RewardClient(servers)
        return self._connection[1]

    # RLlib requires the methods below. Episodes are our own records, so the spaces are placeholders.

    def get_spaces(self) -> dict[str, tuple[gymnasium.Space, gymnasium.Space]]:
        return {DEFAULT_MODULE_ID: (gymnasium.spaces.Discrete(1), gymnasium.spaces.Discrete(1))}

    def assert_healthy(self) -> None:
        assert self._setup

    def get_metrics(self) -> dict[str, Any]:
        return {}

    def get_state(self, *_: Any, **__: Any) -> dict[str, Any]:
        return {}

    def set_state(self, state: dict[str, Any]) -> None:
        pass
