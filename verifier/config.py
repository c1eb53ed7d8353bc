"""Settings of the verifier's training."""

from dataclasses import dataclass

from entailment.errors import require
from entailment.settings import setting


@dataclass(kw_only=True)
class VerifierConfig:
    base: str = "cross-encoder/nli-deberta-v3-xsmall"
    """A DeBERTa-v3 NLI model."""
    lora_rank: int = 32
    folder: str | None = setting(None, ships="verifier")
    """Go on from this verifier, or from `shipped`. It must have the base and the rank above."""
    steps: str | None = setting(None, operational=True)
    """A JSON Lines file of further valid steps, each with `premises` and a `conclusion`, such as QASC's. Its
    contents identify the run, and not its path."""
    samples: int = 40_000
    """Examples in each epoch."""
    rounds: int = 2
    """Of hardening, each on the mistakes that a search finds among fresh examples."""
    round_samples: int = 3_000

    def __post_init__(self) -> None:
        for name in ("lora_rank", "samples", "round_samples"):
            require(getattr(self, name) > 0, f"verifier.{name} must be positive.")
        require(self.rounds >= 0, "verifier.rounds must not be negative.")
