"""A solver, to be run as a Ray actor."""

import os
from collections.abc import Sequence

import torch

from entailment.errors import TreewardError
from entailment.state import State
from search.base import Found, SolverSetup
from search.solver import Solver


class SearchWorker:
    """Every job brings its setup, so a worker that Ray has restarted needs nothing else to go on."""

    def __init__(self, threads: int, niceness: int) -> None:
        torch.set_num_threads(threads)
        os.nice(niceness)
        self._setup: SolverSetup | None = None

    def solve(
        self, setup: SolverSetup, part: int, starts: Sequence[State]
    ) -> tuple[int, list[Found] | TreewardError]:
        try:
            if self._setup is None or setup.policy != self._setup.policy:
                self._solver, self._setup = Solver(setup), setup
            return part, self._solver(starts)
        except TreewardError as error:
            return part, error  # as a value, it reaches the user without Ray's traceback around it
