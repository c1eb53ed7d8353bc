"""The models and problems that every comparison shares."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from random import Random

import torch

from configs.schema import Config
from entailment.problem import Problem
from learner.config import PpoConfig
from modeling.hardware import Hardware
from modeling.manifest import model_folder
from policy.model import SCORER_KEY, Policy
from policy.storage import load_policy, save_policy, without_adapters


@dataclass(frozen=True)
class Bench:
    config: Config
    steps: int
    """The number of steps in an update. Every other workload grows with it."""
    scratch: Path

    @property
    def hardware(self) -> Hardware:
        return Hardware.choose(self.config.policy.device, self.config.policy.precision)

    @property
    def ppo(self) -> PpoConfig:
        """Plain PPO, as the baselines have it: no penalty or supervised loss, and no state twice."""
        return replace(self.config.ppo, episodes=1, kl=0, supervised=0, critic_updates=0)

    @cached_property
    def folder(self) -> Path:
        """The policy with any adapters merged, so that all sides train T5's own matrices."""
        given = load_policy(model_folder(self.config.model, "model", "policy"), self.hardware)
        plain = without_adapters(given)
        save_policy(plain if self.config.model else self._as_configured(plain), self.scratch / "warm_start")
        return self.scratch / "warm_start"

    def _as_configured(self, shipped: Policy) -> Policy:
        """The shipped T5 and overlap scorer in the design that `train` would use, with a new pointer."""
        settings = self.config.policy
        design = replace(
            shipped.architecture, encode_once=settings.encode_once, copy_words=settings.copy_words
        )
        policy = Policy(
            shipped.t5.model, shipped.vocabulary.tokenizer, shipped.lexicon, design, self.hardware
        )
        policy.trust = shipped.trust
        policy.register_module(SCORER_KEY, shipped.overlap_scorer)
        return policy

    def described(self) -> str:
        name, hardware = self.policy().architecture.model, self.hardware
        return f"{name} on {hardware.device}, {hardware.dtype}, {torch.get_num_threads()} threads"

    def policy(self) -> Policy:
        return load_policy(self.folder, self.hardware)

    def problems(self, task: int, steps: int | None = None) -> list[Problem]:
        """Problems with so many gold steps in all. Dev's come first, since they are new to the policy."""
        data, rng = replace(self.config.data, task=task, mix=[]), Random(self.config.seed)
        splits = [data.load(name).problems for name in ("dev", "train")]
        chosen, left = [], steps or self.steps
        for problem in (one for split in splits for one in rng.sample(split, len(split))):
            if left > 0:
                chosen.append(problem)
                left -= len(problem.gold.steps)
        return chosen
