"""Sentence-level entailment, from any NLI classifier."""

from collections.abc import Sequence

import torch

from modeling.batching import map_in_batches
from modeling.fingerprint import fingerprint
from modeling.hardware import Hardware
from reward_servers.models.deberta import cast_linear_layers, checked_lengths, load_classifier, nli_labels
from reward_servers.roles import Question


class NliModel:
    def __init__(self, name: str, hardware: Hardware, token_budget: int = 2048) -> None:
        self._model, self._tokenizer = load_classifier(name)
        self._labels = nli_labels(self._model, name)
        self.fingerprint = fingerprint(self._model.parameters(), self._labels)
        cast_linear_layers(self._model.requires_grad_(False).base_model, hardware.dtype)
        self._model.to(hardware.device)
        self._hardware, self._token_budget = hardware, token_budget

    def __call__(self, questions: Sequence[Question]) -> list[float]:
        return [answer["entailment"] for answer in self.classify(questions)]

    def classify(self, pairs: Sequence[Question]) -> list[dict[str, float]]:
        """The probability of each label, for each (premise, conclusion)."""
        rows = [self._tokenizer([premise], [conclusion]) for premise, conclusion in pairs]
        encoded = [{name: values[0] for name, values in row.items()} for row in rows]
        lengths = checked_lengths([row["input_ids"] for row in encoded], self._model.config)
        return map_in_batches(self._classify, encoded, lengths, self._token_budget)

    @torch.inference_mode()
    def _classify(self, rows: list[dict[str, list[int]]]) -> list[dict[str, float]]:
        batch = self._tokenizer.pad(rows, return_tensors="pt").to(self._hardware.device)
        with self._hardware.autocast():
            logits = self._model(**batch).logits
        return [dict(zip(self._labels, row, strict=True)) for row in logits.float().softmax(-1).tolist()]
