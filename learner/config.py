"""Settings of the engine, of supervised training and of PPO."""

from dataclasses import dataclass

from entailment.errors import require


@dataclass(kw_only=True)
class EngineConfig:
    rate: float = 4e-4
    head_rate: float = 3e-3
    """For parameters that have no pretraining."""
    weight_decay: float = 0.0
    gradient_clip: float = 1.0
    batch_size: int = 16
    """Samples for each optimizer step."""
    token_budget: int = 4096
    """Padded tokens in one backward pass. It bounds memory, and changes results only by rounding."""
    zero: int = 0
    """DeepSpeed's ZeRO stage. Stage 1 shards the optimizer between learners."""

    def __post_init__(self) -> None:
        require(min(self.rate, self.head_rate, self.weight_decay) >= 0, "Rates must not be negative.")
        require(min(self.batch_size, self.token_budget) > 0, "batch_size and token_budget must be positive.")
        require(self.zero in (0, 1), "zero must be 0 or 1.")


@dataclass(kw_only=True)
class FitConfig(EngineConfig):
    epochs: int = 4
    warmup: float = 0.05
    """Share of the steps in which the rate rises. It then falls linearly to zero."""
    checkpoint_seconds: float = 300

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.epochs >= 0, "epochs must not be negative.")
        require(0 <= self.warmup < 1, "warmup must be at least 0 and below 1.")
