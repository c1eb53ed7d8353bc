"""The relation between two phrases (NLDR's Eq. 3). An empty phrase stands for an insertion or deletion."""

from collections.abc import Sequence

import torch
from torch import Tensor

from modeling.batching import map_in_batches
from reward_servers.logic.relations import CONVERSE, Relation
from reward_servers.logic.words import words
from reward_servers.models.classifier import Classifier, probabilities
from reward_servers.models.deberta import checked_lengths
from reward_servers.roles import Question


class RelationModel(Classifier):
    """Reads each pair in both orders, as the NLI base can tell only whether the first entails the second.

    So swapping the phrases gives exactly the converse, and a two-way comparison costs no more than one way.
    """

    kind = "relation"
    classes = len(Relation)

    def logits(self, pairs: Sequence[Question]) -> Tensor:
        """[pairs, 7] from one batch, for training."""
        one_way = self._one_way(self.encode([*pairs, *(pair[::-1] for pair in pairs)]))
        return _both_ways(*one_way.chunk(2))

    @torch.inference_mode()
    def forward(self, questions: Sequence[Question]) -> list[list[float]]:
        ordered = list(dict.fromkeys(order for pair in questions for order in (pair, pair[::-1])))
        rows = self.encode(ordered)
        lengths = checked_lengths(rows, self.encoder.config)
        answers = map_in_batches(lambda batch: list(self._one_way(batch)), rows, lengths, self.token_budget)
        one_way = dict(zip(ordered, answers, strict=True))
        return probabilities([_both_ways(one_way[pair], one_way[pair[::-1]]) for pair in questions])

    def encode(self, pairs: Sequence[Question]) -> list[list[int]]:
        if not pairs:
            return []
        # The full stop makes a phrase look like the sentences that the base was trained on.
        first, second = (
            [" ".join(words(phrase)) + "." for phrase in side] for side in zip(*pairs, strict=True)
        )
        return self.tokenizer(first, second)["input_ids"]

    def _one_way(self, rows: Sequence[Sequence[int]]) -> Tensor:
        return self.heads(self.states(rows)[:, 0])


def _both_ways(forward: Tensor, backward: Tensor) -> Tensor:
    return (forward + backward[..., CONVERSE]) / 2
