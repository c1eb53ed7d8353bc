"""An actor as an RLlib `EnvRunner`."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gymnasium
import ray
import torch
from ray.rllib.core import DEFAULT_MODULE_ID
from ray.rllib.env.env_runner import EnvRunner

from actors.actor import Actor, Harvest
from actors.config import RolloutConfig
from actors.rewards.base import Reward
from actors.rollout import greedy
from entailment.problem import Problem
from entailment.state import State
from entailment.tree import Tree
from modeling.adapters import load_trained_weights
from modeling.hardware import Hardware
from policy.storage import load_policy
from reward_servers.serving.client import RewardClient
from reward_servers.serving.config import ClientConfig

Published = tuple[int, ray.ObjectRef]
"""A version and its weights. They ride with every request, since RLlib's own sync skips a busy runner."""


@dataclass(frozen=True)
class RunnerSetup:
    warm_start: Path
    device: str
    precision: str
    threads: int
    rollout: RolloutConfig
    reward: Reward
    client: ClientConfig
    with_reference: bool


class Runner(EnvRunner):
    def __init__(self, *, config: Any, **options: Any) -> None:
        super().__init__(config=config, **options)
        setup: RunnerSetup = config.env_config["setup"]
        torch.set_num_threads(setup.threads)
        hardware = Hardware.choose(setup.device, setup.precision)
        policy = load_policy(setup.warm_start, hardware).for_inference()
        reference = load_policy(setup.warm_start, hardware).for_inference() if setup.with_reference else None
        self._actor = Actor(policy, setup.rollout, setup.reward, RewardClient(setup.client), reference)
        self._version: int | None = None

    def sample(self, weights: Published, problems: Sequence[Problem], seed: int, to_learn: bool) -> Harvest:
        self._load(weights)
        return self._actor.collect(problems, seed, to_learn=to_learn)

    def solve(self, weights: Published, starts: Sequence[State]) -> list[Tree]:
        self._load(weights)
        return greedy(self._actor.policy, starts, self._actor.config)

    def _load(self, weights: Published) -> None:
        version, reference = weights
        if version != self._version:
            with warnings.catch_warnings(action="ignore"):  # that shared arrays are read-only
                tensors = {name: torch.from_numpy(array) for name, array in ray.get(reference).items()}
            load_trained_weights(self._actor.policy, tensors)
            self._actor.policy.for_inference()
            self._version = version

    # RLlib asks for the rest. Episodes are our own records, so there are no real spaces.

    def get_spaces(self) -> dict[str, tuple[gymnasium.Space, gymnasium.Space]]:
        return {DEFAULT_MODULE_ID: (gymnasium.spaces.Discrete(1), gymnasium.spaces.Discrete(1))}

    def assert_healthy(self) -> None:
        assert self._actor

    def get_metrics(self) -> dict[str, Any]:
        return {}

    def get_state(self, *_: Any, **__: Any) -> dict[str, Any]:
        return {}

    def set_state(self, state: dict[str, Any]) -> None:
        pass
