"""A policy on a device: its losses, rollouts, searches, storage and optimizer step."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from random import Random
from typing import Any

import torch
from torch import Tensor

from actors.config import RolloutConfig
from actors.episode import Episode, LogProbabilities, Transition
from actors.reference import with_reference
from benchmarks.gpu.check import TOLERANCES, Check, Parts, error_of
from benchmarks.gpu.models import RandomModels
from benchmarks.gpu.plain_engine import PlainEngine
from benchmarks.gpu.problems import problems
from benchmarks.sampling import sampled
from entailment.tree import Tree
from learner.config import PpoConfig
from learner.credit import experiences
from learner.engine import Engine
from learner.surrogate import Surrogate
from modeling.hardware import Hardware
from modeling.memory import release_heap
from modeling.objective import Criterion
from policy.model import Policy
from policy.storage import load_policy, save_policy
from policy.warm_start import WarmStart
from search.base import Models
from search.strategies import Beam, Consensus, Greedy

STEP_TOLERANCE = 0.05
"""AdamW's first step follows each gradient's sign, which rounding decides where it is nearly zero."""
SAMPLE = 4096
"""How many numbers of each weight are compared."""
PPO, ROLLOUT = PpoConfig(entropy=0.01, rate=1e-4), RolloutConfig()
SEARCHES = (Greedy(), Consensus(beam=2), Beam(beam=2), Beam(beam=2, proposer="policy"))


class PolicyChecks:
    def __init__(self, models: RandomModels, papers: bool = False) -> None:
        """With `papers`, the policy reads the whole state at each step and writes freely."""
        self._load, self._suffix = partial(models.policy, papers=papers), ", as in the papers" * papers
        self._models, self._cpu = models, Hardware.choose("cpu", "fp32")
        self._problems = [*problems(1, 3, 0, steps=(2, 3, 1)), *problems(2, 1, 0, steps=(2,))]
        self._policy = self._load(self._cpu)
        self._episodes = sampled(self._policy, self._problems, ROLLOUT, 0, reference=self._policy)
        self._expected = dict(self._results(self._policy))
        self._trees = self._searched(self._policy)

    def __call__(self, device: str, precision: str) -> Iterator[Check]:
        policy, tolerance = self._load(Hardware.choose(device, precision)), TOLERANCES[precision]
        for name, parts in self._results(policy):
            yield Check(name + self._suffix, precision, error_of(parts, self._expected[name]), tolerance)
        yield Check(
            f"rollout{self._suffix}", precision, self._rollout_error(policy.for_inference()), tolerance
        )
        trees = self._searched(policy)
        if precision == "fp32":  # In bf16 the searches must only finish, since near ties may fall either way.
            differing = sum(ours != theirs for ours, theirs in zip(trees, self._trees, strict=True))
            yield Check(f"search{self._suffix}", precision, differing / len(trees), 0)

    def of_storage(self, device: str) -> Check:
        save_policy(self._load(Hardware.choose(device, "fp32")), self._models.root / "saved")
        loaded = load_policy(self._models.root / "saved", self._cpu)
        return Check("save and load", "fp32", error_of([_weights(loaded)], [_weights(self._policy)]), 0)

    def of_deepspeed(self, device: str) -> Iterator[Check]:
        expected = self._step(PlainEngine, self._cpu, zero=0)
        for zero in range(4):
            error = error_of(self._step(Engine, Hardware.choose(device, "fp32"), zero), expected)
            release_heap()
            yield Check(f"DeepSpeed's step, ZeRO {zero}", "fp32", error, STEP_TOLERANCE)

    def _results(self, policy: Policy) -> Iterator[tuple[str, Parts]]:
        gold = WarmStart(policy, self._problems, abduction=0.5)
        yield "warm start", _loss_and_gradients(policy, gold, gold.samples(Random(0)))
        surrogate = Surrogate(policy, PPO, ROLLOUT)
        yield "PPO loss", _loss_and_gradients(policy, surrogate, experiences(self._episodes, PPO))

    def _rollout_error(self, policy: Policy) -> float:
        """The CPU scores the very steps that the device sampled, each sentence in one pass."""
        steps = _transitions(sampled(policy, self._problems * 2, ROLLOUT, 1))
        scored = with_reference(self._policy, steps, ROLLOUT.conclusion_temperature)
        return error_of(
            _flat(one.behaviour for one in scored), _flat(one.reference for one in scored if one.reference)
        )

    def _searched(self, policy: Policy) -> list[Tree]:
        models = Models(policy, self._models.controller(policy.hardware))
        starts = [problem.start for problem in self._problems[:2]]
        return [found.tree for search in SEARCHES for found in search(starts, models)]

    def _step(self, kind: type[Engine], hardware: Hardware, zero: int) -> Parts:
        policy, config = self._load(hardware), replace(PPO, zero=zero)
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


def _transitions(episodes: Sequence[Episode]) -> list[Transition]:
    return [transition for episode in episodes for transition in episode.transitions]


def _flat(records: Iterable[LogProbabilities]) -> Parts:
    sides = zip(*((record.candidates, record.tokens) for record in records), strict=True)
    return [torch.tensor([logp for own in side for logp in own]) for side in sides]


def _weights(policy: Policy) -> Tensor:
    return _sample(policy.parameters())


def _sample(tensors: Iterable[Tensor]) -> Tensor:
    return torch.cat([one.detach().flatten()[:: one.numel() // SAMPLE | 1] for one in tensors]).cpu()
