"""The learned half of the verifier: an NLI model that is told which words the sentences of a step share."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from entailment.inference import Inference
from modeling.batching import map_in_batches, pad, sum_parts
from modeling.hardware import Hardware
from modeling.lexicon import stems
from reward_servers.models.classifier import LORA_TARGETS, Classifier
from reward_servers.models.deberta import checked_lengths, nli_labels

MARKS = 8
"""A token is of no content word; or of a premise's, which the conclusion and another premise each hold or
not; or of the conclusion's, which no premise, one or several hold."""
IDLE_PRIOR = -3.0
"""Added to the logit that a premise is idle, so that a model without that head finds none."""


class Tokens(NamedTuple):
    ids: list[int]
    marks: list[int]
    lengths: list[int]
    """Of [CLS], and of each premise."""


class Logits(NamedTuple):
    valid: Tensor  # [B]
    contradicted: Tensor  # [B], given that the step is not valid
    idle: Tensor  # [B, premises]


class EntailmentModel(Classifier):
    """It starts as the NLI model that it adapts, and so keeps what that knows of everyday text."""

    kind = "verifier"
    classes = 1
    targets = (*LORA_TARGETS, "key_proj")

    def __init__(self, base: str, pretrained: Any, tokenizer: Any, hardware: Hardware, budget: int) -> None:
        super().__init__(base, pretrained, tokenizer, hardware, budget)
        labels, width = nli_labels(pretrained, base), self.encoder.config.hidden_size
        self._entailment = labels.index("entailment")
        self._others = [i for i, label in enumerate(labels) if label != "entailment"]
        signs = [(label == "contradiction") - (label == "neutral") for label in labels]
        self._denial = nn.Buffer(torch.tensor(signs, dtype=torch.float32), persistent=False)
        self.nli = nn.Sequential(pretrained.pooler, pretrained.classifier).requires_grad_(False)
        self.marks = nn.Parameter(torch.zeros(MARKS, self.encoder.get_input_embeddings().embedding_dim))
        self.idle = nn.Parameter(torch.zeros(width))
        self.calibration = nn.Parameter(torch.zeros(2))
        """The log of a factor for the logit of validity, and a shift. No loss reaches it."""
        self._sentence = lru_cache(maxsize=1 << 16)(self._tokenised)

    def encode(self, inference: Inference) -> Tokens:
        wanted = set(stems(inference.conclusion))
        holders = Counter(stem for premise in inference.premises for stem in stems(premise))
        pieces, lengths = [(self.tokenizer.cls_token_id, 0)], [1]
        for own in map(self._sentence, inference.premises):
            pieces += [(i, 1 + 2 * (stem in wanted) + (holders[stem] > 1) if stem else 0) for i, stem in own]
            lengths.append(len(own))
        end, last = (self.tokenizer.sep_token_id, 0), self._sentence(inference.conclusion)
        pieces += [end, *((i, 5 + min(2, holders[stem]) if stem else 0) for i, stem in last), end]
        return Tokens([i for i, _ in pieces], [mark for _, mark in pieces], lengths)

    def logits(self, rows: Sequence[Tokens]) -> Logits:
        """Before calibration."""
        marks, lengths = (pad(own, self.hardware.device)[0] for own in list(zip(*rows, strict=True))[1:])
        states = self.states([row.ids for row in rows], nn.functional.embedding(marks, self.marks))
        nli = self.nli(states)
        valid = nli[:, self._entailment] - nli[:, self._others].logsumexp(1) + self.heads(states[:, 0])[:, 0]
        premises = (sum_parts(states, lengths) / lengths.clamp(min=1)[..., None])[:, 1:]
        return Logits(valid, nli @ self._denial, premises @ self.idle + IDLE_PRIOR)

    @torch.inference_mode()
    def forward(self, inferences: Sequence[Inference]) -> list[list[float]]:
        """For each, the probabilities that it is valid, that it is contradicted, and of each idle premise."""
        rows = list(map(self.encode, inferences))
        lengths = checked_lengths([row.ids for row in rows], self.encoder.config)
        return map_in_batches(self._probabilities, rows, lengths, self.token_budget)

    def _probabilities(self, rows: list[Tokens]) -> list[list[float]]:
        logits = self.logits(rows)
        valid = (logits.valid * self.calibration[0].exp() + self.calibration[1]).sigmoid()
        verdicts = torch.stack([valid, (1 - valid) * logits.contradicted.sigmoid()], 1)
        answers = torch.cat([verdicts, logits.idle.sigmoid()], 1).tolist()
        return [answer[: 1 + len(row.lengths)] for answer, row in zip(answers, rows, strict=True)]

    def _tokenised(self, text: str) -> tuple[tuple[int, str], ...]:
        """Each token with its word's stem, or with nothing."""
        plain = " ".join(text.lower().split()).rstrip(". ") + "."
        encoded = self.tokenizer(plain, add_special_tokens=False, return_offsets_mapping=True, verbose=False)
        words = re.finditer(r"\w+", plain)
        stem_at = {place: "".join(stems(word[0])) for word in words for place in range(*word.span())}
        own = [stem_at.get(end - 1, "") for _, end in encoded["offset_mapping"]]
        return tuple(zip(encoded["input_ids"], own, strict=True))
