"""The polarity of a slot in its context, after Rozanova et al. (2021)."""

from collections.abc import Sequence

import torch
from torch import Tensor

from modeling.batching import map_in_batches
from reward_servers.logic.relations import Polarity
from reward_servers.logic.words import ARTICLES, tokens
from reward_servers.models.classifier import Classifier, probabilities
from reward_servers.models.deberta import checked_lengths
from reward_servers.roles import Question

EMPTY_SLOT = "x"
Words = tuple[str, ...]


class MonotonicityModel(Classifier):
    """Marks every word of a sentence in one pass, which serves all the slots in it.

    A slot has the polarity of its first word, since an operator is marked with the polarity around it.
    """

    kind = "monotonicity"
    classes = len(Polarity)

    def logits(self, sentences: Sequence[Words]) -> list[Tensor]:
        """[words, 3] for each sentence, from one batch, for training."""
        return self._mark(self.encode(sentences))

    @torch.inference_mode()
    def forward(self, questions: Sequence[Question]) -> list[list[float]]:
        slots = [_locate(*question) for question in questions]
        sentences = list(dict.fromkeys(sentence for sentence, _ in slots))
        encoded = self.encode(sentences)
        lengths = checked_lengths([ids for ids, _ in encoded], self.encoder.config)
        marks = dict(
            zip(sentences, map_in_batches(self._mark, encoded, lengths, self.token_budget), strict=True)
        )
        return probabilities([marks[sentence][place] for sentence, place in slots])

    def encode(self, sentences: Sequence[Words]) -> list[tuple[list[int], list[int]]]:
        """Each sentence's token ids, and where each of its words starts."""
        vocabulary = list({word for sentence in sentences for word in sentence})
        spelled = self.tokenizer(vocabulary, add_special_tokens=False)["input_ids"] if vocabulary else []
        pieces = dict(zip(vocabulary, spelled, strict=True))
        encoded = []
        for sentence in sentences:
            ids, starts = [self.tokenizer.cls_token_id], []
            for word in sentence:
                starts.append(len(ids))
                ids += pieces[word] or [self.tokenizer.unk_token_id]
            encoded.append(([*ids, self.tokenizer.sep_token_id], starts))
        return encoded

    def _mark(self, encoded: Sequence[tuple[list[int], list[int]]]) -> list[Tensor]:
        logits = self.heads(self.states([ids for ids, _ in encoded]))
        return [row[starts] for row, (_, starts) in zip(logits.unbind(), encoded, strict=True)]


def sentence_words(text: str) -> Words:
    """Without the full stop, which only some writers give."""
    return tuple(tokens(text.rstrip(" .!")))


def _locate(before: str, slot: str, after: str) -> tuple[Words, int]:
    left, middle = tokens(before), tokens(slot) or [EMPTY_SLOT]
    # In "all [of the old] chairs", the first two words still belong to the quantifier.
    skipped = next((i for i, word in enumerate(middle) if word != "of" and word not in ARTICLES), 0)
    return (*left, *middle, *sentence_words(after)), len(left) + skipped
