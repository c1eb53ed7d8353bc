"""Settings of rollouts."""

from dataclasses import dataclass

from entailment.errors import require


@dataclass(kw_only=True)
class RolloutConfig:
    top_k: int = 5
    temperature: float = 1.0
    """The sampling temperature of the choice among the top k actions."""
    conclusion_temperature: float = 0.5
    stop_similarity: float | None = None
    """NLDR's rule: an episode also ends when a conclusion's BLEURT against the hypothesis exceeds this."""

    def __post_init__(self) -> None:
        require(self.top_k > 0, "rollout.top_k must be positive.")
        require(min(self.temperature, self.conclusion_temperature) > 0, "Temperatures must be positive.")
