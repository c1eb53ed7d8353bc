"""The probability that some premises give a conclusion."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor

from entailment.tree import Tree
from modeling.batching import map_in_batches
from reward_servers.models.classifier import Classifier
from reward_servers.models.deberta import checked_lengths, nli_labels


class Inference(NamedTuple):
    premises: tuple[str, ...]
    conclusion: str


def inferences_of(tree: Tree) -> list[Inference]:
    """Each step, and last the whole tree: from its leaves to its hypothesis."""
    steps = [
        Inference(tuple(tree.sentences[p] for p in step.premises), step.conclusion) for step in tree.steps
    ]
    leaves = tuple(tree.facts[leaf] for leaf in sorted(tree.leaves[-1]))
    return [*steps, Inference(leaves, steps[-1].conclusion)]


class Verifier(Classifier):
    """It starts as the NLI model that it adapts, and so keeps what that knows of everyday text."""

    kind = "verifier"
    classes = 1

    def adopt(self, pretrained: Any) -> None:
        labels = nli_labels(pretrained, self.base)
        self._entailment = labels.index("entailment")
        self._others = [i for i, label in enumerate(labels) if label != "entailment"]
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
