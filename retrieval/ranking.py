"""The sentences of a corpus that are likeliest to be a hypothesis's leaves.

Many leaves share nothing with the hypothesis, only with another leaf. So the corpus is asked again, with the
hypothesis joined to each bridge: the best first hits, and any conclusions.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import torch
from torch import Tensor

from entailment.tree import wording
from modeling.lexicon import stems
from modeling.manifest import leaf_key
from retrieval.index import Index
from retrieval.retriever import Retriever

HITS, CANDIDATES, SHARPNESS = 5, 400, 20
WEIGHTS = {  # by logistic regression on EntailmentBank's dev set, rounded
    "hypothesis": 3.0,
    "best bridge": 5.5,
    "mean bridge": 3.0,
    "votes": 0.4,
    "its words in the hypothesis": 2.0,
    "its words in a bridge or the hypothesis": 2.5,
    "the hypothesis's words in it": -4.5,
    "words that the first hits lack": 1.5,
    "length": 1.25,
}


class Ranker:
    def __init__(self, retriever: Retriever, index: Index) -> None:
        self._retriever, self._index = retriever, index
        self._trees_of: dict[str, list[int]] = defaultdict(list)
        for tree, leaves in enumerate(retriever.leaves):
            for leaf in leaves:
                self._trees_of[leaf].append(tree)

    def top(
        self, hypotheses: Sequence[str], count: int, conclusions: Sequence[Sequence[str]] | None = None
    ) -> list[tuple[str, ...]]:
        """Best first. A sentence that is the hypothesis itself explains nothing, and is left out."""
        queries = self._retriever.embed(hypotheses)
        direct = queries @ self._index.vectors.T
        hits = [self._first_hits(hypothesis, row) for hypothesis, row in zip(hypotheses, direct, strict=True)]
        bridges = [[*own, *more] for own, more in zip(hits, conclusions or [()] * len(hits), strict=True)]
        joined = [
            f"{hypothesis} {one}" for hypothesis, own in zip(hypotheses, bridges, strict=True) for one in own
        ]
        vectors = self._retriever.embed(joined).split(list(map(len, bridges)))
        return [
            self._ranked(*one)[:count]
            for one in zip(hypotheses, queries, direct, bridges, vectors, strict=True)
        ]

    def _first_hits(self, hypothesis: str, direct: Tensor) -> list[str]:
        wanted, (scores, numbers) = set(stems(hypothesis)), direct.topk(min(10 * HITS, len(direct)))
        ranked = {}
        for score, sentence in zip(
            scores.tolist(), map(self._index.sentences.__getitem__, numbers), strict=True
        ):
            own = set(stems(sentence))
            ranked[sentence] = score + 0.15 * (self._share(own, wanted) + self._share(wanted, own))
        return sorted(ranked, key=ranked.__getitem__, reverse=True)[:HITS]

    def _ranked(
        self, hypothesis: str, query: Tensor, direct: Tensor, bridges: list[str], joined: Tensor
    ) -> tuple[str, ...]:
        onward = joined @ self._index.vectors.T
        numbers = (direct + onward.amax(0)).topk(min(CANDIDATES, len(direct))).indices
        sentences = [self._index.sentences[number] for number in numbers.tolist()]
        wanted, words = set(stems(hypothesis)), [set(stems(sentence)) for sentence in sentences]
        lacking = wanted.difference(*map(stems, bridges[:2]))
        reach = {bridge: wanted.union(stems(bridge)) for bridge in bridges}
        features = {
            "hypothesis": direct[numbers],
            "best bridge": onward[:, numbers].amax(0),
            "mean bridge": onward[:, numbers].mean(0),
            "votes": self._votes(query, sentences),
            "its words in the hypothesis": [self._share(own, wanted) for own in words],
            "its words in a bridge or the hypothesis": [
                max(
                    self._share(own, wanted if bridge == sentence else known)
                    for bridge, known in reach.items()
                )
                for sentence, own in zip(sentences, words, strict=True)
            ],
            "the hypothesis's words in it": [self._share(wanted, own) for own in words],
            "words that the first hits lack": [self._mass(own & lacking) for own in words],
            "length": torch.tensor(list(map(self._mass, words))).log1p(),
        }
        scores = torch.stack([WEIGHTS[name] * torch.as_tensor(own) for name, own in features.items()]).sum(0)
        ranked = [sentences[place] for place in scores.argsort(descending=True, stable=True).tolist()]
        return tuple(sentence for sentence in ranked if wording(sentence) != wording(hypothesis)) or (
            *ranked,
        )

    def _votes(self, query: Tensor, sentences: Sequence[str]) -> Tensor:
        """How much the training hypotheses that are nearest to this one used each sentence."""
        if not self._trees_of:
            return torch.zeros(len(sentences))
        nearness = (SHARPNESS * self._retriever.hypotheses @ query).softmax(0).tolist()
        votes = [sum(nearness[tree] for tree in self._trees_of.get(leaf_key(one), ())) for one in sentences]
        return (torch.tensor(votes) + 0.01).log()

    def _share(self, words: set[str], among: set[str]) -> float:
        return self._mass(words & among) / (self._mass(words) + 1e-6)

    def _mass(self, words: Iterable[str]) -> float:
        return sum(
            map(self._index.lexicon.weight, sorted(words))
        )  # sorted, or rounding would vary by process
