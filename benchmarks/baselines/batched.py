"""The loop that a competent user would write: large sorted batches, and one encoder pass for each state."""

import math
from collections.abc import Callable, Iterator, Sequence
from random import Random

import torch
from torch import Tensor, nn
from transformers.modeling_outputs import BaseModelOutput

from benchmarks.baselines.replay import (
    BEAMS,
    TextStep,
    clipped_loss,
    inputs,
    length_of,
    stock_t5,
    token_logps,
)
from learner.config import PpoConfig
from modeling.batching import by_token_budget
from policy.model import Policy

BUDGETS = {"cpu": (1.0, 0.5), "cuda": (4.0, 1.0)}
"""Tokens in a batch, to generate and to learn, as multiples of the learner's budget."""


class Batched:
    def __init__(self, policy: Policy, config: PpoConfig) -> None:
        self._hardware, self._config = policy.hardware, config
        self._actor, self._learner = stock_t5(policy, policy.hardware.dtype), stock_t5(policy, torch.float32)
        self._value = nn.Linear(self._actor.config.d_model, 1).to(policy.hardware.device)
        self._generating, self._learning = (
            int(config.token_budget * n) for n in BUDGETS[policy.hardware.device.type]
        )
        self._trained = [
            w for w in (*self._learner.parameters(), *self._value.parameters()) if w.requires_grad
        ]
        self._optimizer = torch.optim.AdamW(self._trained, config.rate, fused=True)

    @torch.inference_mode()
    def roll_out(self, steps: Sequence[TextStep]) -> None:
        """All episodes advance together. The beams' scores are the candidates' probabilities."""
        for depth in range(1 + max(step.depth for step in steps)):
            wave = [step for step in steps if step.depth == depth]
            for batch in _batches(wave, lambda step: len(step.state), self._generating):
                source = inputs([step.state for step in batch], self._actor)
                encoded = self._actor.encoder(**source)
                self._value(encoded.last_hidden_state[:, 0].float()).tolist()
                self._actor.generate(
                    encoder_outputs=encoded,
                    attention_mask=source["attention_mask"],
                    num_beams=BEAMS,
                    num_return_sequences=BEAMS,
                    **length_of([action for step in batch for action in step.candidates]),
                ).tolist()
            self.write([step for step in wave if step.conclusion])

    @torch.inference_mode()
    def write(self, steps: Sequence[TextStep]) -> None:
        for batch in _batches(steps, lambda step: len(step.prompt), 2 * self._generating):
            source = inputs([step.prompt for step in batch], self._actor)
            self._actor.generate(**source, **length_of([step.conclusion for step in batch])).tolist()

    def learn(self, steps: Sequence[TextStep]) -> None:
        count = math.ceil(len(steps) / self._config.batch_size)
        for epoch in range(self._config.epochs):
            order = Random(epoch).sample(steps, len(steps))
            for minibatch in (order[first::count] for first in range(count)):
                for batch in _batches(minibatch, lambda step: len(step.state), self._learning):
                    self._choice_loss(batch).backward()
                writing = [step for step in minibatch if step.conclusion]
                for batch in _batches(writing, lambda step: len(step.prompt), self._learning // 2):
                    self._writing_loss(batch).backward()
                nn.utils.clip_grad_norm_(self._trained, self._config.gradient_clip)
                self._optimizer.step()
                self._optimizer.zero_grad()
        self._actor.load_state_dict(self._learner.state_dict())

    def _choice_loss(self, batch: Sequence[TextStep]) -> Tensor:
        source, counts = (
            inputs([step.state for step in batch], self._learner),
            [len(s.candidates) for s in batch],
        )
        owners = torch.tensor(
            [row for row, n in enumerate(counts) for _ in range(n)], device=self._hardware.device
        )
        with self._hardware.autocast():
            states = self._learner.encoder(**source).last_hidden_state
            logps = token_logps(
                self._learner,
                [action for step in batch for action in step.candidates],
                encoder_outputs=BaseModelOutput(states.to(self._hardware.dtype).index_select(0, owners)),
                attention_mask=source["attention_mask"][owners],
            )
        chosen = [
            own.log_softmax(0)[s.chosen] for own, s in zip(logps.sum(1).split(counts), batch, strict=True)
        ]
        return clipped_loss(torch.stack(chosen)) + self._value(states[:, 0].float().detach()).square().mean()

    def _writing_loss(self, batch: Sequence[TextStep]) -> Tensor:
        source = inputs([step.prompt for step in batch], self._learner)
        with self._hardware.autocast():
            return clipped_loss(token_logps(self._learner, [step.conclusion for step in batch], **source))


def _batches(
    steps: Sequence[TextStep], length: Callable[[TextStep], int], budget: int
) -> Iterator[list[TextStep]]:
    for indices in by_token_budget(list(map(length, steps)), budget):
        yield [steps[index] for index in indices]
