"""A corpus's vectors and word counts, cached by its sentences and the model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import torch
from filelock import FileLock
from torch import Tensor

from entailment.checksum import digest
from entailment.download import cache_folder
from modeling.fingerprint import fingerprint
from modeling.folder import read_model, replacing, write_model
from modeling.lexicon import Lexicon
from retrieval.retriever import Retriever

KIND = "index"
PART = 4096


@dataclass(frozen=True)
class Index:
    sentences: Sequence[str]
    vectors: Tensor  # [sentences, D]
    lexicon: Lexicon

    @classmethod
    def uncached(cls, sentences: Sequence[str], retriever: Retriever) -> Self:
        return cls(sentences, retriever.embed(sentences), Lexicon.of(sentences))

    @classmethod
    def of(
        cls, sentences: Sequence[str], retriever: Retriever, advance: Callable[[int], None] = lambda _: None
    ) -> Self:
        """`advance` hears how many sentences are embedded, unless the cache has them."""
        model = retriever.embedder.model
        folder = (
            cache_folder() / "indexes" / fingerprint(model.parameters(), digest(sentences), str(model.dtype))
        )
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not folder.exists():
                parts = []
                for start in range(0, len(sentences), PART):
                    parts.append(retriever.embed(sentences[start : start + PART]).half())
                    advance(start + len(parts[-1]))
                with replacing(folder) as draft:
                    Lexicon.of(sentences).save(draft)
                    write_model(draft, KIND, {}, {"vectors": torch.cat(parts)})
        return cls(sentences, read_model(folder, KIND)[1]["vectors"].float(), Lexicon.load(folder))
