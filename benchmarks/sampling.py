"""Episodes for the benchmarks, with a reward that asks no model."""

from collections.abc import Sequence

from actors.actor import Actor
from actors.config import RolloutConfig
from actors.episode import Episode
from actors.rewards.nldr import Nldr
from entailment.problem import Problem
from policy.model import Policy
from reward_servers.model_config import ModelsConfig
from reward_servers.models.loading import LocalModels


def sampled(
    policy: Policy,
    problems: Sequence[Problem],
    config: RolloutConfig,
    seed: int,
    reference: Policy | None = None,
) -> list[Episode]:
    actor = Actor(policy, config, Nldr("fixed"), LocalModels(ModelsConfig()), reference)
    return actor.collect(problems, seed).episodes
