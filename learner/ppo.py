"""One PPO update from a batch of episodes."""

import math
from collections.abc import Sequence
from random import Random
from statistics import fmean

from actors.config import RolloutConfig
from actors.episode import Episode
from learner.config import PpoConfig
from learner.credit import experiences
from learner.engine import Engine
from learner.surrogate import Experience, Surrogate
from policy.model import Policy
from policy.warm_start import WarmStart


class Ppo:
    """Every rank is handed all episodes and takes its share of each minibatch."""

    def __init__(
        self, policy: Policy, config: PpoConfig, rollout: RolloutConfig, engine: type[Engine] = Engine
    ) -> None:
        self.policy, self.config, self.rollout = policy, config, rollout
        self.engine = engine(policy, config)
        policy.eval()

    def update(self, episodes: Sequence[Episode], number: int, rng: Random) -> dict[str, float]:
        """Train on the episodes, and return the mean metrics. `number` is the update's, counted from 1."""
        config, samples = self.config, experiences(episodes, self.config)
        surrogate = Surrogate(self.policy, config, self.rollout, critic_only=number <= config.critic_updates)
        batches = [batch for _ in range(config.epochs) for batch in _minibatches(surrogate, samples, rng)]
        gold = WarmStart(self.policy, list(dict.fromkeys(episode.problem for episode in episodes)))
        gold_steps = gold.samples(rng) if config.supervised and not surrogate.critic_only else []
        rows = []
        for index, batch in enumerate(batches):
            row = self.engine.accumulate(surrogate, batch)
            if share := gold_steps[index :: len(batches)]:
                row |= self.engine.accumulate(gold, share, config.supervised)
            rows.append(row | {"gradient_norm": self.engine.step()})
        metrics = {name: fmean(row[name] for row in rows if name in row) for name in rows[0]}
        # Before the first optimizer step, any drift is a disagreement between actor and learner, or lag.
        metrics |= {"logp_gap": rows[0]["drift"], "token_logp_gap": rows[0]["token_drift"]}
        return metrics | {"minibatches": len(batches), "optimizer_steps": self.engine.steps}


def _minibatches(surrogate: Surrogate, samples: list[Experience], rng: Random) -> list[list[Experience]]:
    """Random batches of even size. The steps that share an encoding stay together."""
    keys = {surrogate.group(sample): rng.random() for sample in samples}
    order = sorted(samples, key=lambda sample: keys[surrogate.group(sample)])
    count = math.ceil(len(samples) / surrogate.config.batch_size)
    return [order[len(order) * i // count : len(order) * (i + 1) // count] for i in range(count)]
