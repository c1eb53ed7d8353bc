"""Supervised training of any objective, resumable at each checkpoint."""

import math
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from random import Random

import torch

from entailment.errors import require
from learner.checkpoints import Checkpoints
from learner.config import FitConfig
from learner.engine import Engine
from learner.interruption import interruption_deferred
from modeling.objective import Objective, Sample, groups_of

POOL = 16
"""Batches whose samples are sorted by length together: enough to save padding, and still well mixed."""


@dataclass(frozen=True)
class FitStep:
    step: int
    steps: int
    metrics: dict[str, float]


def fit(
    objective: Objective[Sample], config: FitConfig, checkpoints: Checkpoints, seed: int
) -> Iterator[FitStep]:
    """Train `objective.model` in place from the latest checkpoint, yielding after each optimizer step."""
    engine = Engine(objective.model, config)
    if done := checkpoints.latest() or 0:
        engine.load(checkpoints.path(done))
    objective.model.train()
    saved_at = time.monotonic()
    with closing(engine), interruption_deferred() as interrupted:
        for step, steps, batch in _schedule(objective, config, seed):
            if step <= done:
                continue
            started = time.monotonic()
            torch.manual_seed(Random(f"{seed} dropout {step}").getrandbits(63))
            metrics = engine.accumulate(objective, batch)
            engine.step(rate_factor(step, steps, config.warmup))
            metrics["samples_per_second"] = len(batch) / (time.monotonic() - started)
            if (stopping := interrupted()) or time.monotonic() - saved_at >= config.checkpoint_seconds:
                with checkpoints.writing(step) as folder:
                    engine.save(folder)
                saved_at = time.monotonic()
            yield FitStep(step, steps, metrics)
            if stopping:
                break
    objective.model.eval()


def rate_factor(step: int, steps: int, warmup: float) -> float:
    """Linear rise and fall over steps 1 to `steps`, none of which is wasted at rate zero."""
    peak = max(1, math.ceil(warmup * steps))
    return min(step / peak, (steps + 1 - step) / (steps + 1 - peak))


def _schedule(
    objective: Objective[Sample], config: FitConfig, seed: int
) -> Iterator[tuple[int, int, list[Sample]]]:
    """Each step's number, the number of steps, and its batch."""
    for epoch in range(config.epochs):
        batches = _batches(objective, config.batch_size, Random(f"{seed} {epoch}"))
        for step, batch in enumerate(batches, epoch * len(batches) + 1):
            yield step, config.epochs * len(batches), batch


def _batches(objective: Objective[Sample], size: int, rng: Random) -> list[list[Sample]]:
    groups = groups_of(objective, objective.samples(rng))
    require(groups, "There is nothing to train on.")
    rng.shuffle(groups)
    samples, batches = [sample for group in groups for sample in group], []
    for start in range(0, len(samples), POOL * size):
        pool = sorted(samples[start : start + POOL * size], key=objective.tokens)
        batches += [pool[i : i + size] for i in range(0, len(pool), size)]
    rng.shuffle(batches)
    return batches
