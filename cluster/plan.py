"""What a PPO run is to do, and what it tells the code that drives it."""

from collections.abc import Callable
from dataclasses import dataclass

from actors.episode import Episode
from cluster.config import ClusterConfig
from cluster.curriculum import Curriculum
from learner.config import PpoConfig
from reward_servers.serving.config import ClientConfig


@dataclass(frozen=True)
class Plan:
    curriculum: Curriculum
    ppo: PpoConfig
    cluster: ClusterConfig
    client: Callable[[], ClientConfig]
    """It is called for each batch, since a reward server that was replaced may have a new address."""

    def collectable(self, version: int) -> range:
        """The updates whose episodes may be sampled with the weights that follow update `version`.

        An episode carries the values of the critic that sampled it. So nothing is sampled ahead across the
        end of the critic's warm-up, or the first policy updates would follow an untrained critic.
        """
        last = min(version + 1 + self.cluster.lag, self.ppo.updates)
        if version < self.ppo.critic_updates:
            last = min(last, self.ppo.critic_updates)
        return range(version + 1, last + 1)


@dataclass(frozen=True)
class Update:
    number: int
    metrics: dict[str, float]
    episodes: list[Episode]


class Monitor:
    """Keeps a run's records. This one keeps none, which suits a benchmark."""

    def record(self, update: Update) -> None:
        """Called after each update, before an interruption may take effect."""

    def evaluate(self) -> None:
        """Called once an update's weights are published, to checkpoint and evaluate them if that is due."""

    def warn(self, message: str) -> None:
        """Called when work was lost but the run goes on."""
