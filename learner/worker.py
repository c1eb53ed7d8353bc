"""PPO as an RLlib `Learner`, with DeepSpeed in place of RLlib's optimizers and DDP."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import torch
from ray.rllib.core import DEFAULT_MODULE_ID
from ray.rllib.core.learner.torch.torch_learner import TorchLearner
from ray.rllib.core.rl_module.torch import TorchRLModule

from actors.config import RolloutConfig
from actors.episode import Episode
from learner.config import PpoConfig
from learner.ppo import Ppo
from modeling.adapters import trained_weights
from modeling.fingerprint import weights_number
from modeling.hardware import Hardware
from modeling.memory import trim_heap
from policy.storage import load_policy, save_policy


@dataclass(frozen=True)
class LearnerSetup:
    warm_start: Path
    device: str
    precision: str
    ppo: PpoConfig
    rollout: RolloutConfig


class PolicyModule(TorchRLModule):
    def setup(self) -> None:
        setup: LearnerSetup = self.model_config["setup"]
        self.policy = load_policy(setup.warm_start, Hardware.choose(setup.device, setup.precision))

    def get_state(self, *_: Any, **__: Any) -> dict[str, Any]:
        """Empty, or RLlib would copy the whole model to every actor at the start."""
        return {}


class DeepSpeedLearner(TorchLearner):
    def _make_modules_ddp_if_necessary(self) -> None:
        """RLlib's hook for wrapping the model, called once the process group exists."""
        module = self.module[DEFAULT_MODULE_ID]
        setup: LearnerSetup = module.model_config["setup"]
        torch.set_num_threads(module.model_config["threads"])
        self.ppo = Ppo(module.policy, setup.ppo, setup.rollout)

    def learn(self, episodes: Sequence[Episode], number: int, seed: str) -> dict[str, float]:
        started = time.monotonic()
        metrics = self.ppo.update(episodes, number, Random(seed))
        with self.ppo.engine.gathered():
            metrics["weights"] = weights_number(self.ppo.policy)
        trim_heap()
        return metrics | {"learner_episodes_per_second": len(episodes) / (time.monotonic() - started)}

    def weights(self) -> dict[str, np.ndarray]:
        """The trained weights, as arrays that Ray shares without copying. Only rank 0 returns any."""
        with self.ppo.engine.gathered():
            weights = {} if self.ppo.engine.rank else trained_weights(self.ppo.policy)
            return {name: weight.to("cpu", copy=True).numpy() for name, weight in weights.items()}

    def export(self, folder: Path) -> None:
        with self.ppo.engine.gathered():
            if not self.ppo.engine.rank:
                save_policy(self.ppo.policy, folder)

    def save_engine(self, folder: Path) -> None:
        self.ppo.engine.save(folder)

    def load_engine(self, folder: Path) -> None:
        self.ppo.engine.load(folder)

    def close(self) -> None:
        self.ppo.engine.close()

    def _map_module_to_device(self, module: Any) -> None:
        """Does nothing. The policy has chosen its device, and RLlib would move a local learner to the CPU."""

    def configure_optimizers(self) -> None:
        """The engine owns the optimizer."""

    def compute_loss_for_module(self, **_: Any) -> None:
        raise TypeError("This learner takes episodes through `learn`, not RLlib's batches.")
