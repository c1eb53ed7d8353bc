"""Settings of the policy."""

from dataclasses import dataclass

from entailment.errors import require
from entailment.settings import setting
from modeling.precision import check_device, check_precision


@dataclass(kw_only=True)
class Architecture:
    """The settings that a model folder stores, and that further training cannot change."""

    model: str = "google/flan-t5-small"
    """Any T5, by hub name or folder."""
    lora_rank: int = 0
    """0 tunes T5's own weights."""
    tune_embeddings: bool = False
    """Also tune the token, position and output embeddings, which are nearly half of a small T5."""
    pointer: bool = True
    """Whether T5 takes part in choosing premises. It writes the conclusions either way."""
    overlap: bool = True
    """Whether the word-overlap scorer takes part in choosing premises."""
    encode_once: bool = setting(False, unless_default=True)
    """Read a problem once, and then only each new conclusion. The papers read the whole state each step."""
    copy_words: bool = setting(False, unless_default=True)
    """Write only the words of the premises and the hypothesis, their inflections, and 200 common words."""

    def __post_init__(self) -> None:
        require(self.pointer or self.overlap, "policy.pointer and policy.overlap cannot both be off.")
        require(self.lora_rank >= 0, "policy.lora_rank must not be negative.")
        require(not (self.lora_rank and self.tune_embeddings), "LoRA does not tune the embeddings.")


@dataclass(kw_only=True)
class PolicyConfig(Architecture):
    folder: str | None = setting(None, ships="policy")
    """Start from this Treeward model folder, whose architecture then replaces the one above."""
    dropout: float = 0.1
    """T5's dropout in the warm start. PPO has none, or its probability ratios would not start at 1."""
    abduction: float = 0.1
    """Share of gold steps on which the warm start also learns to write a missing premise."""
    thinning: float = setting(0.0, unless_default=True)
    """Share of the problems that the warm start shows with fewer distractors, which is quicker."""
    scorer_epochs: int = setting(0, unless_default=True)
    """Epochs at the end of the warm start that train the overlap scorer alone and give it precedents."""
    trust: float = setting(0.4, unless_default=True)
    """The weight of T5's premise logits after those epochs. It is below 1 because T5 overfits the trees."""
    device: str = setting("auto", hardware=True)
    precision: str = setting("auto", hardware=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.folder is not None:  # The folder decides, so a preset's values must not set the run apart.
            self.encode_once = self.copy_words = False
        check_device(self.device)
        check_precision(self.precision)
        require(0 <= self.dropout < 1, "policy.dropout must be at least 0 and below 1.")
        require(self.scorer_epochs >= 0, "policy.scorer_epochs must not be negative.")
        for name in ("abduction", "thinning", "trust"):
            require(0 <= getattr(self, name) <= 1, f"policy.{name} must be between 0 and 1.")
