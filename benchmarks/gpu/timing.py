"""Rollouts and training on one device, beside the baselines, with peak memory and a profile."""

from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from random import Random

import torch
from torch.autograd import DeviceType
from torch.profiler import ProfilerActivity, profile

from actors.config import RolloutConfig
from actors.episode import Episode
from benchmarks.baselines.replay import as_text
from benchmarks.baselines.timing import baseline_seconds
from benchmarks.comparison import Comparison, seconds
from benchmarks.gpu.models import RandomModels
from benchmarks.gpu.problems import problems
from benchmarks.operations import learner_rate, matmul_rate
from benchmarks.sampling import sampled
from learner.config import PpoConfig
from learner.engine import Engine
from learner.ppo import Ppo
from modeling.adapters import load_trained_weights, trained_weights
from modeling.hardware import Hardware
from modeling.memory import release_heap

EPISODES, ROLLOUT = "episodes/s", RolloutConfig()
PUBLISHED_STEPS = 20
PROFILE_ROWS = 12


@dataclass
class Timing:
    models: RandomModels
    hardware: Hardware
    engine: type[Engine]
    ppo: PpoConfig
    workloads: list[dict[str, float]] = field(default_factory=list)
    """For each task, the size of what was timed and Treeward's peak memory on a GPU."""
    profile: list[dict[str, str | float]] = field(default_factory=list)
    """The kernels that take most of one minibatch of Task 1."""

    def comparisons(self, task: int, count: int) -> Iterator[Comparison]:
        """Training is a rollout, an update of two epochs, and the copy of the weights to the actor."""
        release_heap()
        episodes, rollout, update, operations = self._ours(task, count)
        release_heap()
        yield Comparison("learner", task, "matmul", "GFLOP/s", operations, matmul_rate(self.hardware))
        policy = self.models.policy(self.hardware)
        published = PUBLISHED_STEPS if task == 1 else 0
        for name, theirs in baseline_seconds(policy, self.ppo, episodes, published, learns=True):
            yield Comparison("rollout", task, name, EPISODES, count / rollout, count / theirs.rollout)
            yield Comparison("train", task, name, EPISODES, count / (rollout + update), count / sum(theirs))

    def _ours(self, task: int, count: int) -> tuple[list[Episode], float, float, float]:
        on_gpu = self.hardware.device.type == "cuda"
        if on_gpu:
            torch.cuda.reset_peak_memory_stats()
        actor, learner = self.models.policy(self.hardware).for_inference(), self.models.policy(self.hardware)
        ppo, episodes = Ppo(learner, self.ppo, ROLLOUT, self.engine), list[Episode]()

        def update(own: Sequence[Episode]) -> None:
            ppo.update(own, 1, Random(0))
            load_trained_weights(actor, trained_weights(learner))
            actor.for_inference()

        update(_minibatch(sampled(actor, problems(task, count, 1), ROLLOUT, 1), self.ppo.batch_size))
        new = problems(task, count, 2)
        rollout = seconds(lambda: episodes.extend(sampled(actor, new, ROLLOUT, 2)))
        taken, minibatch = seconds(update, episodes), _minibatch(episodes, self.ppo.batch_size)
        steps = as_text(actor, episodes)
        self.workloads.append(
            {
                "task": task,
                "episodes": count,
                "steps": len(steps),
                "state_tokens": round(sum(len(step.state) for step in steps) / len(steps)),
                "peak_gb": round(torch.cuda.max_memory_allocated() / 1e9, 1) if on_gpu else 0,
            }
        )
        ppo.config = replace(self.ppo, epochs=1)
        operations = learner_rate(ppo, minibatch)
        self.profile = self.profile or _profiled(lambda: ppo.update(minibatch, 1, Random(0)), on_gpu)
        ppo.engine.close()
        return episodes, rollout, taken, operations


def _minibatch(episodes: Sequence[Episode], steps: int) -> list[Episode]:
    """Random episodes whose steps fill one minibatch."""
    order = Random(0).sample(episodes, len(episodes))
    return order[: bisect(list(accumulate(len(episode.transitions) for episode in order)), steps)]


def _profiled(work: Callable[[], object], on_gpu: bool) -> list[dict[str, str | float]]:
    with profile(
        activities=[ProfilerActivity.CUDA if on_gpu else ProfilerActivity.CPU], acc_events=True
    ) as profiler:
        seconds(work)
    kind = DeviceType.CUDA if on_gpu else DeviceType.CPU
    events = [event for event in profiler.key_averages() if event.device_type == kind]
    times = {one.key: one.self_device_time_total if on_gpu else one.self_cpu_time_total for one in events}
    return [
        {
            "kernel": name,
            "ms": round(times[name] / 1e3, 1),
            "share": round(times[name] / sum(times.values()), 3),
        }
        for name in sorted(times, key=times.__getitem__, reverse=True)[:PROFILE_ROWS]
    ]
