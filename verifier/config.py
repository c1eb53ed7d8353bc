"""Settings of the verifier's training."""

from dataclasses import dataclass

from entailment.errors import require


@dataclass(kw_only=True)
class VerifierConfig:
    base: str = "cross-encoder/nli-deberta-v3-xsmall"
    """A DeBERTa-v3 NLI model."""
    lora_rank: int = 8

    def __post_init__(self) -> None:
        require(self.lora_rank > 0, "verifier.lora_rank must be positive.")
