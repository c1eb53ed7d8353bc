"""Sentence embeddings: the mean of an encoder's token states, at unit length."""

from collections.abc import Sequence
from contextlib import nullcontext

import torch
from torch import Tensor
from transformers import AutoModel, AutoTokenizer

from modeling.batching import map_in_batches, pad
from modeling.hardware import Hardware
from modeling.pretrained import load_pretrained

MAX_TOKENS = 512


class Embedder:
    """A text longer than the encoder's limit is read in windows, so that every word counts."""

    def __init__(
        self, name: str, hardware: Hardware, token_budget: int = 2048, *, tuned: bool = False
    ) -> None:
        """An embedder that is to be trained (`tuned`) keeps its weights in fp32."""
        self.model = load_pretrained(AutoModel, name, dtype=torch.float32 if tuned else hardware.dtype)
        self.model.to(hardware.device)
        self._autocast = hardware.autocast if tuned else nullcontext
        self.tokenizer = load_pretrained(AutoTokenizer, name, split_special_tokens=True)
        self._device, self._token_budget = hardware.device, token_budget

    @torch.inference_mode()
    def __call__(self, texts: Sequence[str]) -> Tensor:
        return self.vectors(texts)

    def vectors(self, texts: Sequence[str]) -> Tensor:
        """The texts' vectors [texts, width], with gradients, in fp32 on the CPU."""
        sums = torch.zeros(len(texts), self.model.config.hidden_size)
        if not texts:
            return sums
        limit = min(self.tokenizer.model_max_length, MAX_TOKENS) - 2
        owners, windows = [], []
        for owner, (first, *body, last) in enumerate(self.tokenizer(list(texts))["input_ids"]):
            for start in range(0, max(len(body), 1), limit):
                owners.append(owner)
                windows.append([first, *body[start : start + limit], last])
        parts = map_in_batches(self._sum_states, windows, [len(row) for row in windows], self._token_budget)
        sums.index_add_(0, torch.tensor(owners), torch.stack(parts))
        return torch.nn.functional.normalize(sums, dim=-1)

    def _sum_states(self, rows: list[list[int]]) -> list[Tensor]:
        ids, mask = pad(rows, self._device, self.tokenizer.pad_token_id)
        with self._autocast():
            states = self.model(input_ids=ids, attention_mask=mask.long()).last_hidden_state
        return list((states.float() * mask[..., None]).sum(1).cpu())
