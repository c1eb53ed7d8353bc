"""How long the baselines take over the steps that Treeward took."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from actors.episode import Episode
from benchmarks.baselines.batched import Batched
from benchmarks.baselines.published import Published
from benchmarks.baselines.replay import TextStep, as_text, gold_as_text
from benchmarks.comparison import seconds
from learner.config import PpoConfig
from modeling.memory import release_heap
from policy.model import Policy


class Seconds(NamedTuple):
    rollout: float
    learning: float


def baseline_seconds(
    policy: Policy, config: PpoConfig, episodes: Sequence[Episode], published: int, learns: bool
) -> Iterator[tuple[str, Seconds]]:
    """The published loop takes each step alone, so `published` of them, evenly spread, give its rate."""
    steps, gold = as_text(policy, episodes), gold_as_text(policy, episodes) if config.supervised else []
    yield "batched", _batched(Batched(policy, config), steps, gold, learns)
    if not published:
        return
    release_heap()
    ordered = sorted(steps, key=lambda step: (bool(step.conclusion), len(step.state)))
    stride, loop = max(1, len(steps) // published), Published(policy, config)
    some = ordered[stride // 2 :: stride]
    loop.choose(some[:1])
    if learns:
        loop.learn(some[:1])
    choosing, learning = seconds(loop.choose, some), seconds(loop.learn, some) if learns else 0
    factor = len(steps) / len(some)
    for name, greedy in (("published", False), ("published, greedy", True)):
        yield name, Seconds(factor * (choosing + seconds(loop.write, some, greedy)), factor * learning)


def _batched(loop: Batched, steps: Sequence[TextStep], gold: Sequence[TextStep], learns: bool) -> Seconds:
    """A little of the work comes first, to warm it up."""
    loop.roll_out(steps[:1])
    if learns:
        loop.learn(steps[:2])
    return Seconds(seconds(loop.roll_out, steps), seconds(loop.learn, steps, gold) if learns else 0)
