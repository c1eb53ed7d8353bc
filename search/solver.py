"""From a hypothesis to a tree: retrieval, if there is a corpus, and then a search."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from entailment.errors import require
from entailment.state import State
from modeling.hardware import Hardware
from policy.storage import load_for_inference
from retrieval.index import Index
from retrieval.ranking import Ranker
from retrieval.retriever import Retriever
from search.base import Found, Models, SolverSetup
from search.controller.storage import load_controller
from search.strategies import Greedy


def load_ranker(setup: SolverSetup, indexing: Callable[[int], None]) -> Ranker:
    retriever = _load_retriever(setup)
    return Ranker(retriever, Index.of(setup.corpus, retriever, indexing))


def _load_retriever(setup: SolverSetup) -> Retriever:
    hardware = Hardware.choose(setup.device, setup.precision)
    return Retriever.load(setup.retriever.folder or setup.retriever.model, hardware)


class Solver:
    def __init__(self, setup: SolverSetup, indexing: Callable[[int], None] = lambda _: None) -> None:
        self._setup, hardware = setup, Hardware.choose(setup.device, setup.precision)
        controller = load_controller(setup.controller, hardware) if setup.controller else None
        self.models = Models(load_for_inference(setup.policy, setup.device, setup.precision), controller)
        if setup.corpus:
            self._ranker = load_ranker(setup, indexing)

    def use_policy(self, folder: Path) -> None:
        if folder != self._setup.policy:
            policy = load_for_inference(folder, self._setup.device, self._setup.precision)
            self._setup = replace(self._setup, policy=folder)
            self.models = replace(self.models, policy=policy)

    def narrowed(self, start: State) -> State:
        """The start with only its most relevant facts, if it has more than the policy was trained on."""
        count, fitting = self._setup.retriever.facts, self.models.policy.vocabulary.fitting
        if start.exhaustive or fitting(start.hypothesis, start.facts[:count]) == start.facts:
            return start
        ranker = Ranker(self._retriever, Index.uncached(start.facts, self._retriever))
        (best,) = ranker.top([start.hypothesis], count)
        return replace(start, facts=fitting(start.hypothesis, best))

    @cached_property
    def _retriever(self) -> Retriever:
        return _load_retriever(self._setup)

    def __call__(self, starts: Sequence[State]) -> list[Found]:
        """With a corpus, each tree's facts are the retrieved ones."""
        if self._setup.corpus:
            starts = self._retrieved(starts)
            if self._setup.retriever.again:
                drafts = Greedy()(starts, self.models)
                starts = self._retrieved(
                    starts, [[s.conclusion for s in tree.steps[:-1]] for tree, _ in drafts]
                )
        for start in starts:
            self.models.policy.vocabulary.check_fits(start)
        found = self._setup.search(starts, self.models)
        name = type(self._setup.search).__name__
        require(
            len(found) == len(starts) and all(isinstance(one, Found) for one in found),
            f"The search {name} must give one search.base.Found for each problem.",
        )
        for start, (tree, _) in zip(starts, found, strict=True):
            require(
                tree.facts == start.facts and tree.is_sound and tree.steps[-1].conclusion == start.hypothesis,
                f"The search {name} gave no well-formed tree for {start.hypothesis!r}.",
            )
        return found

    def _retrieved(self, starts: Sequence[State], conclusions: list[list[str]] | None = None) -> list[State]:
        facts = self._ranker.top(
            [start.hypothesis for start in starts], self._setup.retriever.facts, conclusions
        )
        fitting = self.models.policy.vocabulary.fitting
        return [
            State(s.hypothesis, fitting(s.hypothesis, own), False)
            for s, own in zip(starts, facts, strict=True)
        ]
