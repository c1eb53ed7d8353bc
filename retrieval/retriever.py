"""An embedding model, and the training trees that it remembers."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import torch
from torch import Tensor

from entailment.problem import Problem
from entailment.tree import wording
from modeling.embeddings import Embedder
from modeling.encoder import WHOLE, apply_difference, source_of
from modeling.folder import read_model, replacing, write_model, write_pretrained
from modeling.hardware import Hardware
from modeling.manifest import MANIFEST, leaf_key

KIND = "retriever"
TOKEN_BUDGET = 4096


@dataclass(frozen=True)
class Retriever:
    embedder: Embedder
    hypotheses: Tensor = field(default_factory=lambda: torch.zeros(0))  # [T, D]
    leaves: Sequence[Sequence[str]] = ()
    """The keys of each remembered hypothesis's leaves."""

    @classmethod
    def load(cls, name: str, hardware: Hardware) -> Self:
        """A folder that `save_retriever` wrote, or any embedding model, which remembers nothing."""
        if not ((folder := Path(name).expanduser()) / MANIFEST).is_file():
            return cls(Embedder(name, hardware, TOKEN_BUDGET))
        settings, weights = read_model(folder, KIND)
        embedder = Embedder(source_of(folder), hardware, TOKEN_BUDGET)
        apply_difference(embedder.model, folder)
        return cls(embedder, weights["hypotheses"].float(), settings["leaves"])

    def embed(self, texts: Sequence[str]) -> Tensor:
        return self.embedder(list(map(wording, texts)))


def save_retriever(embedder: Embedder, problems: Sequence[Problem], folder: Path) -> None:
    hypotheses = Retriever(embedder).embed([problem.hypothesis for problem in problems])
    with replacing(folder) as draft:
        write_pretrained(draft / WHOLE, embedder.model, embedder.tokenizer)
        leaves = [list(map(leaf_key, leaves_of(problem))) for problem in problems]
        write_model(draft, KIND, {"leaves": leaves}, {"hypotheses": hypotheses})


def leaves_of(problem: Problem) -> list[str]:
    return sorted({wording(problem.gold.facts[leaf]) for leaf in problem.gold.leaves[-1]})
