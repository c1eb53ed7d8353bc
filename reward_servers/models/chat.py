"""An instruction model behind a fixed prompt, which it reads only once."""

import copy
import inspect
from collections.abc import Sequence
from functools import partial
from operator import add
from typing import Any

import torch
from torch import Tensor
from transformers import AutoModelForCausalLM, AutoTokenizer, DynamicCache

from entailment.errors import require
from modeling.batching import map_in_batches, pad
from modeling.fingerprint import fingerprint
from modeling.hardware import Hardware
from modeling.pretrained import load_pretrained
from reward_servers.models.deberta import within_limit

THINK, END_THINK = "<think>", "</think>"
THINKING_BUDGET = 32768
"""Tokens in a batch of thoughts. Their keys and values take 4 GB in a model of 8 billion weights."""
_QUESTION = "@@question@@"


class ChatModel:
    """The prompt is an instruction and worked (question, answer) examples, in the model's chat template."""

    def __init__(
        self,
        name: str,
        hardware: Hardware,
        instruction: str,
        examples: Sequence[tuple[str, str]],
        token_budget: int,
    ) -> None:
        self._tokenizer = load_pretrained(AutoTokenizer, name)
        require(
            self._tokenizer.chat_template, f"{name} is not an instruction model: it has no chat template."
        )
        self.model = load_pretrained(AutoModelForCausalLM, name, dtype=hardware.dtype).to(hardware.device)
        self._device = hardware.device
        self._token_budget = token_budget
        opening, closing = self._render(instruction, examples)
        self.prompt = self._markup(opening)
        self.reasons = closing.rstrip().endswith(THINK)
        self._closing = self._markup(closing)
        self._end_of_thought = self._markup(f"\n{END_THINK}\n\n") if self.reasons else []
        self.fingerprint = fingerprint(self.model.parameters(), self.prompt, self._closing)
        # transformers renamed this argument within the range of versions that we support.
        renamed = "cache" in inspect.signature(self.model.base_model.forward).parameters
        self._cache_argument = "cache" if renamed else "past_key_values"
        self._cache = DynamicCache(config=self.model.config)
        with torch.inference_mode():
            self._read(self.prompt, self._cache)

    def encode(self, text: str) -> list[int]:
        """Text stays text, even where it spells a special token."""
        return self._tokenizer(text, add_special_tokens=False, split_special_tokens=True)["input_ids"]

    def turns(self, questions: Sequence[str], thinking_tokens: int = 0) -> list[list[int]]:
        """What follows the prompt, up to the start of each answer. A reasoning model may think first."""
        rows = [self.encode(question) + self._closing for question in questions]
        if self.reasons and thinking_tokens:
            lengths = [len(self.prompt) + len(row) + thinking_tokens for row in rows]
            think = partial(self._thoughts, budget=thinking_tokens)
            rows = list(map(add, rows, map_in_batches(think, rows, lengths, THINKING_BUDGET)))
        return [row + self._end_of_thought for row in rows]

    def states(self, rows: Sequence[list[int]]) -> list[Tensor]:
        """[tokens, width] for each row, as if it alone followed the prompt."""
        lengths = within_limit(rows, self.model.config.max_position_embeddings - len(self.prompt))
        return map_in_batches(self._read_packed, rows, lengths, self._token_budget)

    def logits(self, states: Tensor, candidates: Sequence[Sequence[int]]) -> Tensor:
        """[states, candidates]: the logits of a few tokens for each state, without the whole vocabulary."""
        head, ids = self.model.get_output_embeddings(), torch.tensor(candidates, device=self._device)
        logits = torch.einsum("sw,scw->sc", states.float(), head.weight[ids].float())
        return logits if head.bias is None else logits + head.bias[ids]

    def _read_packed(self, rows: list[list[int]]) -> list[Tensor]:
        """Rows go end to end and are masked from each other, so they share one copy of the prompt's cache."""
        owner = torch.tensor([i for i, row in enumerate(rows) for _ in row], device=self._device)
        place = torch.tensor([j for row in rows for j in range(len(row))], device=self._device)
        hidden = (owner[:, None] != owner) | (place[:, None] < place)
        hidden = torch.nn.functional.pad(hidden, (len(self.prompt), 0))
        mask = torch.zeros_like(hidden, dtype=self.model.dtype).masked_fill(hidden, -torch.inf)
        states = self._read(
            [token for row in rows for token in row],
            copy.deepcopy(self._cache),
            attention_mask=mask[None, None],
            position_ids=len(self.prompt) + place[None],
        )
        return list(states.split([len(row) for row in rows]))

    def _read(self, tokens: list[int], cache: Any, **inputs: Tensor) -> Tensor:
        ids, inputs[self._cache_argument] = torch.tensor([tokens], device=self._device), cache
        return self.model.base_model(input_ids=ids, use_cache=True, **inputs).last_hidden_state[0]

    def _thoughts(self, rows: Sequence[list[int]], budget: int) -> list[list[int]]:
        ids, real = (one.flip(1) for one in pad([(self.prompt + row)[::-1] for row in rows], self._device))
        stop = self._markup(END_THINK)[-1]
        written = self.model.generate(
            ids,
            attention_mask=real.long(),
            max_new_tokens=budget,
            do_sample=False,
            eos_token_id=stop,
            pad_token_id=stop,
        )
        return [[token for token in own if token != stop] for own in written[:, ids.shape[1] :].tolist()]

    def _render(self, instruction: str, examples: Sequence[tuple[str, str]]) -> list[str]:
        """The template's text before and after the last question. Not every template has a system role."""
        messages: list[dict[str, Any]] = []
        for question, answer in examples:
            messages += [{"role": "user", "content": question}, {"role": "assistant", "content": answer}]
        messages.append({"role": "user", "content": _QUESTION})
        messages[0]["content"] = f"{instruction}\n\n{messages[0]['content']}"
        # Some templates print today's date, and replicas started on different days must agree.
        text = self._tokenizer.apply_chat_template(
            messages, tokenize=False, add_generation_prompt=True, date_string="26 Jul 2024"
        )
        return text.split(_QUESTION)

    def _markup(self, text: str) -> list[int]:
        return self._tokenizer(text, add_special_tokens=False, split_special_tokens=False)["input_ids"]
