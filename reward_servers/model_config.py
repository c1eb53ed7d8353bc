"""Which model stands behind each role."""

from dataclasses import dataclass

from entailment.errors import require
from entailment.settings import setting
from modeling.precision import check_device, check_precision


@dataclass(kw_only=True)
class ModelsConfig:
    """Each model is a hub name or a folder."""

    chunker: str = setting("HuggingFaceTB/SmolLM2-135M-Instruct", folder=True)
    """Or `rules`, which cuts before function words."""
    alignment: str = setting("sentence-transformers/all-MiniLM-L6-v2", folder=True)
    relation: str = setting("shipped", folder=True)
    """`shipped`, or a folder written by `treeward fit relation`."""
    monotonicity: str = setting("shipped", folder=True)
    """`shipped`, or a folder written by `treeward fit monotonicity`."""
    nli: str = setting("cross-encoder/nli-deberta-v3-xsmall", folder=True)
    judge: str = setting("HuggingFaceTB/SmolLM2-135M-Instruct", folder=True)
    judge_thinking_tokens: int = 0
    """How long a reasoning model, such as DeepSeek-R1, may think before it answers. Others ignore it."""
    similarity: str = setting("Elron/bleurt-large-512", folder=True)
    verifier: str = setting("shipped", ships="verifier", unless_default=True)
    """`shipped`, or a folder written by `treeward fit verifier`."""
    device: str = "auto"
    precision: str = "auto"
    token_budget: int | None = setting(None, operational=True)
    """Tokens in one forward pass. Without a value, a default for the kind of device."""

    def __post_init__(self) -> None:
        check_device(self.device)
        check_precision(self.precision)
        require(self.token_budget is None or self.token_budget > 0, "token_budget must be positive.")
        require(self.judge_thinking_tokens >= 0, "judge_thinking_tokens must not be negative.")
