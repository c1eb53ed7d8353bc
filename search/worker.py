"""A solver, to be run as a Ray actor."""

import os
from collections.abc import Sequence

import torch

from entailment.state import State
from modeling.memory import keep_heap
from search.base import Found, SolverSetup
from search.solver import Solver


class SearchWorker:
    """Every job brings its setup, so a worker that Ray has restarted needs nothing else to go on."""

    def __init__(self, threads: int, niceness: int) -> None:
        torch.set_num_threads(threads)
        os.nice(niceness)
        keep_heap()
        self._solver: Solver | None = None

    def solve(self, setup: SolverSetup, starts: Sequence[State]) -> list[Found]:
        self._solver = self._solver or Solver(setup)
        self._solver.use_policy(setup.policy)
        return self._solver(starts)
