"""The searches that `search=` names."""

from collections.abc import Sequence
from dataclasses import dataclass

from entailment.errors import require
from entailment.state import State
from search.base import Found, Models
from search.beam import BeamConfig, beam_search


class Greedy:
    """The policy's likeliest action and words at every step."""

    needs_controller = False

    def __call__(self, starts: Sequence[State], models: Models) -> list[Found]:
        from actors.config import RolloutConfig
        from actors.rollout import greedy

        return [Found(tree.pruned()) for tree in greedy(models.policy, starts, RolloutConfig())]


@dataclass(frozen=True, kw_only=True)
class Consensus:
    """Finds the policy's likely trees, and picks the one that shares most with the others."""

    beam: int = 5
    margin: float = 3.5
    """A state leaves the beam when its log-probability is this far below the best."""
    step_bonus: float = 1.0
    """Added to a tree's log-probability for each step, since a beam finds few of the many large trees."""

    needs_controller = False

    def __post_init__(self) -> None:
        require(type(self.beam) is int and self.beam > 0, "search.beam must be a whole number from 1.")
        require(self.margin >= 0, "search.margin must not be negative.")

    def __call__(self, starts: Sequence[State], models: Models) -> list[Found]:
        from search.consensus import likely_trees, most_agreed

        found = likely_trees(models.policy, starts, self.beam, self.margin)
        return [Found(most_agreed(paths, self.step_bonus)) for paths in found]


@dataclass(frozen=True, kw_only=True)
class Beam(BeamConfig):
    """SPEH's beam search. Its settings also give METGEN's search and the hybrid one."""

    proposer: str = "controller"
    """Who proposes the moves: `controller`, or `policy`, which has steps of any size but no abductions."""
    facts: int = 10
    """Where there may be distractors, the controller first narrows the facts to this many."""

    needs_controller = True

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.proposer in ("controller", "policy"), "search.proposer must be controller or policy.")
        require(type(self.facts) is int and self.facts > 0, "search.facts must be a whole number from 1.")

    @property
    def name(self) -> str:
        return "hybrid" if self.proposer == "policy" else "speh" if self.filter or self.rollback else "metgen"

    def __call__(self, starts: Sequence[State], models: Models) -> list[Found]:
        from search.guide import ControllerGuide, PolicyGuide

        assert models.controller
        kind = PolicyGuide if self.proposer == "policy" else ControllerGuide
        guide = kind(models.policy, models.controller, self.moves * (1 + self.rollback))
        found = beam_search(guide.narrowed(starts, self.facts), guide, self)
        return [
            Found(tree.over(start.facts), trace) for start, (tree, trace) in zip(starts, found, strict=True)
        ]
