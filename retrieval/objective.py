"""Tuning the embedding model so that a hypothesis, alone or with a bridge, is nearest to its leaves."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import torch
import torch.nn.functional as F

from entailment.problem import Problem
from entailment.tree import wording
from modeling.embeddings import Embedder
from modeling.objective import Loss
from retrieval.retriever import Retriever, leaves_of

SCALE, NEAREST, NEGATIVES = 20, 50, 2
CONCLUSIONS = 0.3
"""Share of the bridges that are a gold conclusion and not a leaf."""


@dataclass(frozen=True)
class Query:
    text: str
    wanted: Sequence[str]
    leaves: Sequence[str]
    """Of its problem. None of them is a negative."""


@dataclass(frozen=True)
class Group:
    queries: list[Query]
    sentences: list[str]


class RetrieverFit:
    """A sample is a group of problems, so that the negatives do not depend on how a batch is split."""

    def __init__(
        self, embedder: Embedder, problems: Sequence[Problem], corpus: Sequence[str], group: int
    ) -> None:
        self.model, self._embedder, self._problems, self._group = embedder.model, embedder, problems, group
        self.model.get_input_embeddings().requires_grad_(False)
        embed = Retriever(embedder).embed
        scores = embed([problem.hypothesis for problem in problems]) @ embed(corpus).T
        nearest = scores.topk(min(NEAREST, len(corpus))).indices.tolist()
        self._hard = [[wording(corpus[number]) for number in row] for row in nearest]

    def samples(self, rng: Random) -> list[Group]:
        order = rng.sample(range(len(self._problems)), len(self._problems))
        return [self._grouped(order[i : i + self._group], rng) for i in range(0, len(order), self._group)]

    def tokens(self, sample: Group) -> int:
        return sum(len(text.split()) for text in sample.sentences)

    def loss(self, samples: Sequence[Group]) -> Loss:
        total = torch.stack(list(map(self._contrast, samples))).sum()
        return Loss(total, {"retrieval_loss": total.item()})

    def _contrast(self, group: Group) -> torch.Tensor:
        """Each wanted sentence against all that are not leaves."""
        queries, sentences = group.queries, group.sentences
        vectors = self._embedder.vectors([*(query.text for query in queries), *sentences])
        scores = SCALE * vectors[: len(queries)] @ vectors[len(queries) :].T
        wanted = torch.tensor([[one in query.wanted for one in sentences] for query in queries])
        leaves = torch.tensor([[one in query.leaves for one in sentences] for query in queries])
        return F.softplus(scores.masked_fill(leaves, -1e4).logsumexp(1, keepdim=True) - scores)[wanted].mean()

    def _grouped(self, numbers: list[int], rng: Random) -> Group:
        queries, sentences = [], []
        for number in numbers:
            problem = self._problems[number]
            hypothesis, leaves, inner = (
                wording(problem.hypothesis),
                leaves_of(problem),
                problem.gold.steps[:-1],
            )
            sentences += [*leaves, *rng.choices(self._hard[number], k=NEGATIVES)]
            queries.append(Query(hypothesis, leaves, leaves))
            derived = inner and rng.random() < CONCLUSIONS
            bridge = wording(rng.choice(inner).conclusion) if derived else rng.choice(leaves)
            queries.append(
                Query(f"{hypothesis} {bridge}", [leaf for leaf in leaves if leaf != bridge], leaves)
            )
        return Group(queries, list(dict.fromkeys(sentences)))
