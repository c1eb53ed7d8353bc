"""Settings of the two classifier fits. The defaults made the shipped adapters."""

from dataclasses import dataclass

from entailment.errors import require
from entailment.settings import setting
from modeling.precision import check_device, check_precision


@dataclass(kw_only=True)
class ClassifierFitConfig:
    base: str = "cross-encoder/nli-deberta-v3-xsmall"
    """A DeBERTa-v3 NLI model, by hub name or folder."""
    data: str | None = setting(None, folder=True)
    """A folder with `wordnet/` and the labelled sets. Without one, they are downloaded and cached."""
    lora_rank: int = 12
    samples: int = 1
    """How many training cases are drawn, afresh for each epoch."""
    held_out: int = 1400
    """At most this many generated or sampled cases are scored."""
    split: str = "test"
    """The held-out part that is scored. Choose settings on `dev`."""
    device: str = "auto"
    precision: str = "auto"

    def __post_init__(self) -> None:
        check_device(self.device)
        check_precision(self.precision)
        require(min(self.lora_rank, self.samples) > 0, "lora_rank and samples must be positive.")
        require(self.held_out >= 7, "held_out must be at least 7, one for each relation.")
        require(self.split in ("dev", "test"), f"Unknown split {self.split!r}: use dev or test.")


@dataclass(kw_only=True)
class RelationFitConfig(ClassifierFitConfig):
    samples: int = 64_000


@dataclass(kw_only=True)
class MonotonicityFitConfig(ClassifierFitConfig):
    samples: int = 48_000
