"""The probability that some premises give a conclusion."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor

from entailment.errors import require
from modeling.batching import map_in_batches
from reward_servers.models.classifier import Classifier
from reward_servers.models.deberta import checked_lengths


class Inference(NamedTuple):
    premises: tuple[str, ...]
    conclusion: str


class Verifier(Classifier):
    """It starts as the NLI model that it adapts, and so keeps what that knows of everyday text."""

    kind = "verifier"
    classes = 1

    def adopt(self, pretrained: Any) -> None:
        labels = [label.lower() for _, label in sorted(pretrained.config.id2label.items())]
        require("entailment" in labels, f"{self.base} is not an NLI model: it has no label 'entailment'.")
        self._entailment, self._others = (
            labels.index("entailment"),
            [i for i, x in enumerate(labels) if x != "entailment"],
        )
        self.nli = torch.nn.Sequential(pretrained.pooler, pretrained.classifier).requires_grad_(False)

    def encode(self, inference: Inference) -> list[int]:
        premises = " ".join(map(_sentence, inference.premises))
        return self.tokenizer([premises], [_sentence(inference.conclusion)], verbose=False)["input_ids"][0]

    def logits(self, rows: Sequence[Sequence[int]]) -> Tensor:
        states = self.states(rows)
        nli = self.nli(states)
        return nli[:, self._entailment] - nli[:, self._others].logsumexp(1) + self.heads(states[:, 0])[:, 0]

    @torch.inference_mode()
    def forward(self, inferences: Sequence[Inference]) -> list[float]:
        """As logits."""
        rows = list(map(self.encode, inferences))
        lengths = checked_lengths(rows, self.encoder.config)
        return map_in_batches(lambda batch: self.logits(batch).tolist(), rows, lengths, self.token_budget)


def _sentence(text: str) -> str:
    return " ".join(text.lower().split()).rstrip(". ") + "."
