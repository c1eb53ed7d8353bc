"""The two measures of similarity, as roles: embeddings for alignment, and BLEURT."""

from collections.abc import Sequence

from transformers import AutoTokenizer

from modeling.bleurt import MAX_TOKENS, Bleurt
from modeling.embeddings import Embedder
from modeling.fingerprint import fingerprint
from modeling.hardware import Hardware
from modeling.pretrained import load_pretrained
from reward_servers.models.deberta import within_limit
from reward_servers.roles import Question


class PhraseEmbedder:
    def __init__(self, name: str, hardware: Hardware, token_budget: int = 2048) -> None:
        self._embed = Embedder(name, hardware, token_budget)
        self.fingerprint = fingerprint(self._embed.model.parameters())

    def __call__(self, questions: Sequence[Question]) -> list[list[float]]:
        return self._embed([phrase for (phrase,) in questions]).tolist()


class BleurtSimilarity:
    """Refuses a pair that BLEURT would cut short."""

    def __init__(self, name: str, device: str) -> None:
        self._bleurt = Bleurt(name, device)
        self._tokenizer = load_pretrained(AutoTokenizer, name)
        self.fingerprint = fingerprint(self._bleurt.model.parameters())

    def __call__(self, questions: Sequence[Question]) -> list[float]:
        pairs = [(candidate, reference) for candidate, reference in questions]
        within_limit([self._tokenizer(*pair)["input_ids"] for pair in pairs], MAX_TOKENS)
        return self._bleurt(pairs)
