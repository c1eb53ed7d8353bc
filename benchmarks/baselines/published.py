"""The loop of SEER, on which NLDR builds: one step at a time, in fp32, with an encoder for the critic."""

import copy
from collections.abc import Sequence

import torch
from torch import Tensor, nn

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
from policy.model import Policy

PROMPTS = 3


class Published:
    def __init__(self, policy: Policy, config: PpoConfig) -> None:
        self._model, self._config = stock_t5(policy, torch.float32), config
        self._critic = copy.deepcopy(self._model.encoder)
        self._value = nn.Linear(self._model.config.d_model, 1).to(policy.hardware.device)
        parts = nn.ModuleList([self._model, self._critic, self._value])
        self._optimizer = torch.optim.AdamW(
            [w for w in parts.parameters() if w.requires_grad], config.rate, fused=True
        )

    @torch.inference_mode()
    def choose(self, steps: Sequence[TextStep]) -> None:
        for step in steps:
            beams = {"num_beams": BEAMS, "num_return_sequences": BEAMS}
            self._model.generate(**inputs([step.state], self._model), **beams, **length_of(step.candidates))
            self._scored(step).tolist()

    @torch.inference_mode()
    def write(self, steps: Sequence[TextStep], greedy: bool) -> None:
        prompts, beams = (1, 1) if greedy else (PROMPTS, BEAMS)
        for step in (step for step in steps if step.conclusion):
            source = inputs([step.prompt] * prompts, self._model)
            self._model.generate(**source, num_beams=beams, **length_of([step.conclusion])).tolist()

    def learn(self, steps: Sequence[TextStep]) -> None:
        """It does not train the conclusions, and is spared SEER's optimizer step after every third step."""
        for _ in range(self._config.epochs):
            for step in steps:
                value = self._value(self._critic(**inputs([step.state], self._model)).last_hidden_state[:, 0])
                (clipped_loss(self._scored(step)[step.chosen]) + value.square().mean()).backward()
            self._optimizer.step()
            self._optimizer.zero_grad()

    def _scored(self, step: TextStep) -> Tensor:
        source = inputs([step.state] * len(step.candidates), self._model)
        return token_logps(self._model, step.candidates, **source).sum(1).log_softmax(0)
