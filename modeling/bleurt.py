"""BLEURT, the learned similarity behind the official Intermediates metric."""

from collections.abc import Sequence

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from entailment.errors import require
from modeling.batching import map_in_batches
from modeling.hardware import Hardware
from modeling.pretrained import load_pretrained

MAX_TOKENS = 512
TOKEN_BUDGET = 4096


class Bleurt:
    """Always in fp32, since scores are compared with a threshold."""

    def __init__(self, name: str, device: str = "auto") -> None:
        self._device = Hardware.choose(device).device
        self.model = load_pretrained(AutoModelForSequenceClassification, name, dtype=torch.float32)
        require(self.model.config.num_labels == 1, f"{name} is not a BLEURT model: it must give one score.")
        self.model.to(self._device)
        self._tokenizer = load_pretrained(AutoTokenizer, name)

    def __call__(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """The score of each (candidate, reference)."""
        encoded = [
            self._tokenizer(reference, candidate, truncation=True, max_length=MAX_TOKENS)
            for candidate, reference in pairs
        ]
        return map_in_batches(self._score, encoded, [len(row["input_ids"]) for row in encoded], TOKEN_BUDGET)

    @torch.inference_mode()
    def _score(self, rows: list[dict[str, list[int]]]) -> list[float]:
        batch = self._tokenizer.pad(rows, return_tensors="pt").to(self._device)
        return self.model(**batch).logits[:, 0].tolist()
