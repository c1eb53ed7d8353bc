"""NLDR's decoding: greedy, until a conclusion says what the hypothesis says."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from actors.config import RolloutConfig
from actors.stopping import stop_rule
from entailment.state import State
from reward_servers.model_config import ModelsConfig
from search.base import Found, Models

if TYPE_CHECKING:
    from reward_servers.models.loading import LocalModels


@dataclass(frozen=True, kw_only=True)
class Nldr:
    stop_similarity: float | None
    stop_measure: str
    """These two mean what they mean under `rollout`."""
    bleurt: str

    needs_controller = False

    def __post_init__(self) -> None:
        self._rollout()  # This checks the settings before any model is loaded.

    def __call__(self, starts: Sequence[State], models: Models) -> list[Found]:
        from actors.rollout import greedy

        config, device = self._rollout(), models.policy.hardware.device.type
        stop = stop_rule(config, _similarity(self.bleurt, device))
        return [Found(tree.pruned()) for tree in greedy(models.policy, starts, config, stop)]

    def _rollout(self) -> RolloutConfig:
        return RolloutConfig(stop_similarity=self.stop_similarity, stop_measure=self.stop_measure)


@cache
def _similarity(bleurt: str, device: str) -> "LocalModels":
    """Each job brings a search worker a new copy of the search, so the process keeps the model instead."""
    from reward_servers.models.loading import LocalModels

    return LocalModels(ModelsConfig(similarity=bleurt, device=device))
