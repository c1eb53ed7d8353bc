"""Settings of the retriever."""

from dataclasses import dataclass

from entailment.errors import require
from entailment.settings import setting

MODEL = "sentence-transformers/all-MiniLM-L6-v2"


@dataclass(kw_only=True)
class RetrieverConfig:
    folder: str | None = setting(None, ships="retriever")
    """For `evaluate` on Task 3: what `fit retriever` wrote, whose sentences then replace the data set's."""
    model: str = setting(MODEL, folder=True)
    """What `fit retriever` starts from: a sentence-transformers model with mean pooling."""
    facts: int = 25
    again: bool = True
    """Retrieve a second time, with the conclusions of a greedy tree over the first sentences."""
    group: int = 24
    """Training problems whose sentences are each other's negatives."""

    def __post_init__(self) -> None:
        require(min(self.facts, self.group) > 0, "retriever.facts and retriever.group must be positive.")
