"""What every search is given and gives back. A user's own needs no more than this."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol, runtime_checkable

from entailment.state import State
from entailment.tree import Tree
from retrieval.config import RetrieverConfig
from search.trace import Trace

if TYPE_CHECKING:
    from policy.model import Policy
    from search.controller.model import Controller


@dataclass(frozen=True)
class Models:
    policy: "Policy"
    controller: "Controller | None" = None


class Found(NamedTuple):
    tree: Tree
    """It must have the facts of its start, and end in the hypothesis."""
    trace: Trace = ()


@runtime_checkable
class Search(Protocol):
    @property
    def needs_controller(self) -> bool: ...

    def __call__(self, starts: Sequence[State], models: Models) -> list[Found]:
        """A tree for each start."""


@dataclass(frozen=True)
class SolverSetup:
    search: Search
    policy: Path
    controller: Path | None
    corpus: Sequence[str]
    """Unless it is empty, facts are retrieved from it."""
    retriever: RetrieverConfig
    device: str
    precision: str
