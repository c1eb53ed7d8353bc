"""Settings of rollouts."""

from dataclasses import dataclass

from entailment.errors import require
from entailment.settings import setting


@dataclass(kw_only=True)
class RolloutConfig:
    top_k: int = 5
    temperature: float = 1.0
    """The sampling temperature of the choice among the top k actions."""
    conclusion_temperature: float = 0.5
    stop_similarity: float | None = None
    """NLDR's rule: an episode also ends when a conclusion is more similar than this to the hypothesis."""
    stop_measure: str = setting("bleurt", unless_default=True)
    """Or `token-f1`, a stand-in that needs no model. It stops on reaching `stop_similarity`."""

    def __post_init__(self) -> None:
        require(self.top_k > 0, "rollout.top_k must be positive.")
        require(min(self.temperature, self.conclusion_temperature) > 0, "Temperatures must be positive.")
        require(
            self.stop_measure in ("bleurt", "token-f1"), "rollout.stop_measure must be bleurt or token-f1."
        )
        if self.stop_similarity is None:
            self.stop_measure = "bleurt"  # Without a rule, a preset's measure must not set the run apart.
        elif self.stop_measure == "token-f1":
            require(
                0 < self.stop_similarity <= 1,
                "With rollout.stop_measure=token-f1, rollout.stop_similarity must be above 0 and at most 1.",
            )

    @property
    def stops_by_bleurt(self) -> bool:
        return self.stop_similarity is not None and self.stop_measure == "bleurt"
