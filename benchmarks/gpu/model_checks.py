"""The reward models, the verifier and the controller on a device."""

from collections.abc import Iterator, Sequence
from typing import Any

import torch

from benchmarks.gpu.check import TOLERANCES, Check, Parts, error_of
from benchmarks.gpu.models import RandomModels
from benchmarks.gpu.problems import problems
from entailment.inference import inferences_of
from modeling.hardware import Hardware
from reward_servers.models.entailment import EntailmentModel
from reward_servers.models.loading import load_model
from reward_servers.roles import Question, Role


class ModelChecks:
    def __init__(self, models: RandomModels) -> None:
        self._models, self._problems = models, problems(2, 3, 0, steps=(2, 3, 1))
        self._expected = dict(self._results("cpu", "fp32"))

    def __call__(self, device: str, precision: str) -> Iterator[Check]:
        for name, parts in self._results(device, precision):
            yield Check(name, precision, error_of(parts, self._expected[name]), TOLERANCES[precision])

    def _results(self, device: str, precision: str) -> Iterator[tuple[str, Parts]]:
        roles, hardware = self._models.roles(device, precision), Hardware.choose(device, precision)
        steps = [step for problem in self._problems for step in inferences_of(problem.gold)]
        for role, questions in _questions([(step.premises[0], step.conclusion) for step in steps]).items():
            yield role, _answers(role, load_model(role, roles), questions)
        # The verifier's other half, exact reading, runs on the CPU wherever the model is.
        yield Role.VERIFIER, [torch.tensor(EntailmentModel.load(roles.verifier, hardware)(steps))]
        with torch.inference_mode():
            scores = self._models.controller(hardware)([self._problems[0].start])
        yield "controller", [scores.facts, scores.moves.exp(), scores.achievability.exp(), scores.state.exp()]


def _questions(pairs: Sequence[Question]) -> dict[Role, Sequence[Question]]:
    sentences = [pair[:1] for pair in pairs]
    return {
        Role.CHUNKER: sentences,
        Role.ALIGNMENT: sentences,
        Role.MONOTONICITY: [sentence.partition(" is a kind of ") for (sentence,) in sentences],
        **dict.fromkeys((Role.RELATION, Role.NLI, Role.JUDGE, Role.SIMILARITY), pairs),
    }


@torch.inference_mode()
def _answers(role: Role, model: Any, questions: Sequence[Question]) -> Parts:
    if role is not Role.CHUNKER:
        return [torch.tensor(model(questions))]
    margins = model.margins([model.copy(sentence.split()) for (sentence,) in questions])
    return [torch.tensor([margin for own in margins for margin in own])]
