"""The loop that a competent user would write: large sorted batches, and one encoder pass for each state."""

import math
from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import Any

import torch
from torch import Tensor, nn

from benchmarks.baselines.labels import action_logps, best_actions
from benchmarks.baselines.replay import TextStep, clipped_loss, inputs, length_of, stock_t5, token_logps
from learner.config import PpoConfig
from modeling.batching import by_token_budget, grouped
from policy.model import Policy

BUDGETS = {"cpu": (1.0, 0.5), "cuda": (2.0, 0.75)}
"""Tokens in a batch, to generate and to learn, as multiples of the learner's budget."""


class Batched:
    """Equal states in a batch are computed once, and so are equal conclusions."""

    def __init__(self, policy: Policy, config: PpoConfig) -> None:
        self._hardware, self._config = policy.hardware, config
        self._actor, self._learner = stock_t5(policy, policy.hardware.dtype), stock_t5(policy, torch.float32)
        self._value = nn.Linear(self._actor.config.d_model, 1).to(policy.hardware.device)
        budgets = BUDGETS[policy.hardware.device.type]
        self._generating, self._learning = (int(config.token_budget * share) for share in budgets)
        self._trained = [
            w for w in (*self._learner.parameters(), *self._value.parameters()) if w.requires_grad
        ]
        self._optimizer = torch.optim.AdamW(self._trained, config.rate, fused=True)

    @torch.inference_mode()
    def roll_out(self, steps: Sequence[TextStep]) -> None:
        """All episodes advance together. The beams' scores are the candidates' probabilities."""
        for wave in grouped(steps, lambda step: step.depth):
            for batch in _batches(_distinct_states(wave), lambda step: len(step.state), self._generating):
                source = inputs([step.state for step in batch], self._actor)
                encoded = self._actor.encoder(**source).last_hidden_state
                self._value(encoded[:, 0].float()).tolist()
                length = max(len(action) for step in batch for action in step.labels)
                best_actions(self._actor, encoded, source["attention_mask"], length).tolist()
            self.write([step for step in wave if step.conclusion])
        if self._config.kl:  # The actor's weights stand in for the reference's, which cost the same.
            for loss in self._losses(self._actor, steps, self._generating):
                loss.item()

    @torch.inference_mode()
    def write(self, steps: Sequence[TextStep]) -> None:
        for batch in _batches(steps, lambda step: len(step.prompt), 2 * self._generating):
            source = inputs([step.prompt for step in batch], self._actor)
            self._actor.generate(**source, **length_of([step.conclusion for step in batch])).tolist()

    def learn(self, steps: Sequence[TextStep], gold: Sequence[TextStep] = ()) -> None:
        """The `gold` steps of the supervised loss are spread over the minibatches."""
        count, minibatches = math.ceil(len(steps) / self._config.batch_size), []
        for epoch in range(self._config.epochs):
            groups = grouped(steps, lambda step: tuple(step.state))
            order = [step for group in Random(epoch).sample(groups, len(groups)) for step in group]
            minibatches += [
                order[len(order) * n // count : len(order) * (n + 1) // count] for n in range(count)
            ]
        for number, minibatch in enumerate(minibatches):
            for loss in self._losses(
                self._learner, [*minibatch, *gold[number :: len(minibatches)]], self._learning
            ):
                loss.backward()
            nn.utils.clip_grad_norm_(self._trained, self._config.gradient_clip)
            self._optimizer.step()
            self._optimizer.zero_grad()
        self._actor.load_state_dict(self._learner.state_dict())

    def _losses(self, model: Any, steps: Sequence[TextStep], budget: int) -> Iterator[Tensor]:
        for batch in _batches(_distinct_states(steps), lambda step: len(step.state), budget):
            yield self._choice_loss(model, batch)
        writing = {(*step.prompt, *step.conclusion): step for step in steps if step.conclusion}
        for batch in _batches(list(writing.values()), lambda step: len(step.prompt), budget // 2):
            source = inputs([step.prompt for step in batch], model)
            with self._hardware.autocast():
                logps = token_logps(model, [step.conclusion for step in batch], **source)
            yield clipped_loss(logps)

    def _choice_loss(self, model: Any, batch: Sequence[TextStep]) -> Tensor:
        source = inputs([step.state for step in batch], model)
        with self._hardware.autocast():
            states = model.encoder(**source).last_hidden_state
            encoded = states.to(self._hardware.dtype)
            logps = action_logps(model, encoded, source["attention_mask"], [step.labels for step in batch])
        chosen = logps.log_softmax(1)[range(len(batch)), [step.chosen for step in batch]]
        return clipped_loss(chosen) + self._value(states[:, 0].float().detach()).square().mean()


def _distinct_states(steps: Sequence[TextStep]) -> list[TextStep]:
    return list({tuple(step.state): step for step in steps}.values())


def _batches(
    steps: Sequence[TextStep], length: Callable[[TextStep], int], budget: int
) -> Iterator[list[TextStep]]:
    for indices in by_token_budget(list(map(length, steps)), budget):
        yield [steps[index] for index in indices]
