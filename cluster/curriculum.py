"""Which problems each update sees. It depends on the seed alone, so a resumed run needs only its number."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from random import Random

from entailment.problem import Problem


@dataclass(frozen=True)
class Curriculum:
    problems: Sequence[Problem]
    per_update: int
    seed: int

    def batch(self, update: int) -> list[Problem]:
        """Every problem once in each epoch, with its facts in a fresh order. Updates count from 1."""
        count, rng = len(self.problems), Random(f"{self.seed} facts {update}")
        places = (divmod(i, count) for i in range((update - 1) * self.per_update, update * self.per_update))
        return [self.problems[_order(count, self.seed, epoch)[i]].shuffled(rng) for epoch, i in places]


@lru_cache(maxsize=2)
def _order(count: int, seed: int, epoch: int) -> list[int]:
    return Random(f"{seed} problems {epoch}").sample(range(count), count)
