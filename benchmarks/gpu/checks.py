"""Each part's results on a device, against its results on the CPU in fp32."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any

import torch
from torch import Tensor

from actors.config import RolloutConfig
from actors.episode import Episode, LogProbabilities, Transition
from actors.reference import with_reference
from benchmarks.gpu.models import RandomModels
from benchmarks.gpu.plain_engine import PlainEngine
from benchmarks.gpu.problems import problems
from benchmarks.sampling import sampled
from entailment.inference import inferences_of
from entailment.tree import Tree
from learner.config import PpoConfig
from learner.engine import Engine
from learner.ppo import experiences
from learner.surrogate import Surrogate
from modeling.hardware import Hardware
from modeling.memory import release_heap
from modeling.objective import Criterion
from policy.model import Policy
from policy.storage import load_policy, save_policy
from policy.warm_start import WarmStart
from reward_servers.models.entailment import EntailmentModel
from reward_servers.models.loading import load_model
from reward_servers.roles import Question, Role
from search.base import Models
from search.controller.storage import load_controller
from search.strategies import Beam, Consensus, Greedy

TOLERANCES = {"fp32": 2e-3, "bf16": 0.1}
STEP_TOLERANCE = 0.05
"""AdamW's first step follows each gradient's sign, which rounding decides where it is nearly zero."""
SAMPLE = 4096
"""How many numbers of each weight are compared."""
PPO, ROLLOUT = PpoConfig(entropy=0.01, rate=1e-4), RolloutConfig()
SEARCHES = (Greedy(), Consensus(beam=2), Beam(beam=2), Beam(beam=2, proposer="policy"))

type Parts = Sequence[Tensor]


@dataclass(frozen=True)
class Check:
    name: str
    precision: str
    error: float
    """The largest relative error among its parts, or the share of trees that differ."""
    tolerance: float

    @property
    def passed(self) -> bool:
        return self.error <= self.tolerance

    def row(self) -> str:
        verdict = "ok" if self.passed else "FAILED"
        return f"| {self.name} | {self.precision} | {self.error:.1e} | {self.tolerance:.0e} | {verdict} |"


HEADER = "| Check | Precision | Error | Tolerance | |\n|---|---|--:|--:|---|"


class Checks:
    def __init__(self, models: RandomModels) -> None:
        self._models, self._cpu = models, Hardware.choose("cpu", "fp32")
        self._problems = [*problems(1, 3, 0, steps=(2, 3, 1)), *problems(2, 1, 0, steps=(2,))]
        self._policy = models.policy(self._cpu)
        self._episodes = sampled(self._policy, self._problems, ROLLOUT, 0, reference=self._policy)
        self._expected = dict(self._results(self._policy, "cpu", "fp32"))
        self._trees = self._searched(self._policy)

    def of_models(self, device: str, precision: str) -> Iterator[Check]:
        policy, tolerance = self._models.policy(Hardware.choose(device, precision)), TOLERANCES[precision]
        for name, parts in self._results(policy, device, precision):
            yield Check(name, precision, _error(parts, self._expected[name]), tolerance)
        yield Check("rollout", precision, self._rollout_error(policy.for_inference()), tolerance)
        trees = self._searched(policy)
        if precision == "fp32":  # In bf16 the searches must only finish, since near ties may fall either way.
            differing = sum(ours != theirs for ours, theirs in zip(trees, self._trees, strict=True))
            yield Check("search", precision, differing / len(trees), 0)

    def of_storage(self, device: str) -> Check:
        save_policy(self._models.policy(Hardware.choose(device, "fp32")), self._models.root / "saved")
        loaded = load_policy(self._models.root / "saved", self._cpu)
        return Check("save and load", "fp32", _error([_weights(loaded)], [_weights(self._policy)]), 0)

    def of_deepspeed(self, device: str) -> Iterator[Check]:
        expected = self._step(PlainEngine, self._cpu, zero=0)
        for zero in range(4):
            error = _error(self._step(Engine, Hardware.choose(device, "fp32"), zero), expected)
            release_heap()
            yield Check(f"DeepSpeed's step, ZeRO {zero}", "fp32", error, STEP_TOLERANCE)

    def _results(self, policy: Policy, device: str, precision: str) -> Iterator[tuple[str, Parts]]:
        gold = WarmStart(policy, self._problems, abduction=0.5)
        yield "warm start", _loss_and_gradients(policy, gold, gold.samples(Random(0)))
        surrogate = Surrogate(policy, PPO, ROLLOUT)
        yield "PPO loss", _loss_and_gradients(policy, surrogate, experiences(self._episodes, PPO))
        roles = self._models.roles(device, precision)
        steps = [step for problem in self._problems for step in inferences_of(problem.gold)]
        for role, questions in _questions([(step.premises[0], step.conclusion) for step in steps]).items():
            yield role, _answers(role, load_model(role, roles), questions)
        # The verifier's other half, exact reading, runs on the CPU wherever the model is.
        yield Role.VERIFIER, [torch.tensor(EntailmentModel.load(roles.verifier, policy.hardware)(steps))]
        with torch.inference_mode():
            scores = load_controller(self._models.root / "controller", policy.hardware)(
                [self._problems[-1].start]
            )
        yield "controller", [scores.facts, scores.moves.exp(), scores.achievability.exp(), scores.state.exp()]

    def _rollout_error(self, policy: Policy) -> float:
        """The CPU scores the very steps that the device sampled, each sentence in one pass."""
        steps = _transitions(sampled(policy, self._problems * 2, ROLLOUT, 1))
        scored = with_reference(self._policy, steps, ROLLOUT.conclusion_temperature)
        return _error(
            _flat(one.behaviour for one in scored), _flat(one.reference for one in scored if one.reference)
        )

    def _searched(self, policy: Policy) -> list[Tree]:
        models = Models(policy, load_controller(self._models.root / "controller", policy.hardware))
        starts = [problem.start for problem in self._problems[:2]]
        return [found.tree for search in SEARCHES for found in search(starts, models)]

    def _step(self, kind: type[Engine], hardware: Hardware, zero: int) -> Parts:
        policy, config = self._models.policy(hardware), replace(PPO, zero=zero)
        before, engine = _weights(policy), kind(policy, config)
        engine.accumulate(Surrogate(policy.eval(), config, ROLLOUT), experiences(self._episodes, config))
        norm = engine.step()
        with engine.gathered():
            change = _weights(policy) - before
        engine.close()
        return [torch.tensor(norm), change]


def _loss_and_gradients(policy: Policy, criterion: Criterion[Any], samples: Sequence[Any]) -> Parts:
    total, stacks = criterion.loss(samples).total, (policy.t5.model.encoder, policy.t5.model.decoder)
    total.backward()
    modules = (module for module in (*stacks, policy.pointer, policy.overlap_scorer) if module)
    gradients = [_sample(w.grad for w in module.parameters() if w.grad is not None) for module in modules]
    policy.zero_grad()
    return [total.detach(), *gradients]


def _questions(pairs: Sequence[Question]) -> dict[Role, Sequence[Question]]:
    sentences = [pair[:1] for pair in pairs]
    return {
        Role.CHUNKER: sentences,
        Role.ALIGNMENT: sentences,
        Role.MONOTONICITY: [sentence.partition(" is a kind of ") for (sentence,) in sentences],
    } | dict.fromkeys((Role.RELATION, Role.NLI, Role.JUDGE, Role.SIMILARITY), pairs)


@torch.inference_mode()
def _answers(role: Role, model: Any, questions: Sequence[Question]) -> Parts:
    if role is not Role.CHUNKER:
        return [torch.tensor(model(questions))]
    margins = model.margins([model.copy(sentence.split()) for (sentence,) in questions])
    return [torch.tensor([margin for own in margins for margin in own])]


def _transitions(episodes: Sequence[Episode]) -> list[Transition]:
    return [transition for episode in episodes for transition in episode.transitions]


def _flat(records: Iterable[LogProbabilities]) -> Parts:
    sides = zip(*((record.candidates, record.tokens) for record in records), strict=True)
    return [torch.tensor([logp for own in side for logp in own]) for side in sides]


def _weights(policy: Policy) -> Tensor:
    return _sample(policy.parameters())


def _sample(tensors: Iterable[Tensor]) -> Tensor:
    return torch.cat([one.detach().flatten()[:: one.numel() // SAMPLE | 1] for one in tensors]).cpu()


def _error(parts: Parts, expected: Parts) -> float:
    pairs = ((ours.cpu().double(), theirs.double()) for ours, theirs in zip(parts, expected, strict=True))
    return torch.stack([(ours - theirs).norm() / theirs.norm() for ours, theirs in pairs]).max().item()
