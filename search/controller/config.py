"""Settings of the controller."""

from dataclasses import dataclass, field

from entailment.errors import require
from entailment.settings import setting


@dataclass(kw_only=True)
class ControllerConfig:
    folder: str | None = setting(None, ships="controller", shipped_by_default=True)
    """For `evaluate`: what `fit controller` wrote, or `fit` to train one first. Empty is `shipped`."""
    model: str = "sentence-transformers/all-MiniLM-L6-v2"
    """An ALBERT or a BERT, by hub name or folder."""
    overlap: bool = True
    """Also give the encoder and the heads the words that sentences share."""
    hypothesis_aware: bool = True
    """Whether the step head sees the target (SPEH, Eq. 1). METGEN's does not."""
    feasibility: str = "distance"
    """Which of two gold steps should score higher: by `distance` from the root, `similarity` or `none`."""
    pair_rates: list[float] = field(default_factory=lambda: [1.0, 0.25, 0.25, 0.25])
    """The chances that training ranks a gold state against each of four rivals: a wrong state of its depth,
    the gold state before it, a wrong state before it and a wrong state after it (SPEH, Table 4)."""
    margin: float = 0.1
    facts: int = 10
    """A problem with distractors is narrowed to this many facts in training."""
    own_conclusions: float = 0.75
    """Share of training trees in which the policy's conclusions stand in for the gold ones."""

    def __post_init__(self) -> None:
        require(
            self.feasibility in ("distance", "similarity", "none"),
            "controller.feasibility must be distance, similarity or none.",
        )
        require(
            len(self.pair_rates) == 4 and all(0 <= rate <= 1 for rate in self.pair_rates),
            "controller.pair_rates must be four numbers from 0 to 1.",
        )
        require(0 <= self.own_conclusions <= 1, "controller.own_conclusions must be between 0 and 1.")
        require(
            self.facts > 1 and self.margin >= 0, "controller.facts must be above 1, and margin not negative."
        )
