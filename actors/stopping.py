"""NLDR's stop rule: an episode ends as soon as a conclusion says what the hypothesis says."""

from collections.abc import Callable, Sequence

from actors.config import RolloutConfig
from entailment.similarity import token_f1
from entailment.tree import wording
from reward_servers.roles import Models, Pair, Role

StopRule = Callable[[Sequence[Pair]], Sequence[bool]]
"""For each (conclusion, hypothesis), whether they say the same, which makes that step the final one."""


def stop_rule(config: RolloutConfig, models: Models) -> StopRule | None:
    """The rule that the config sets, if any. `models` is asked only if the measure is BLEURT."""
    if (threshold := config.stop_similarity) is None:
        return None
    if config.stops_by_bleurt:
        return lambda pairs: [score > threshold for score in models.ask(Role.SIMILARITY, pairs)]
    # Token F1 cannot exceed the paper's threshold of 1, so reaching the threshold is enough.
    return lambda pairs: [f1 >= threshold for f1 in token_f1([(wording(a), wording(b)) for a, b in pairs])]
