"""The roles that a reward server can take, and the questions that each one answers."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from enum import StrEnum
from typing import Any, Protocol

import numpy as np

from entailment.errors import TreewardError

Question = tuple[str, ...]
Pair = tuple[str, str]


class Role(StrEnum):
    CHUNKER = "chunker"  # (sentence,) -> its chunks
    ALIGNMENT = "alignment"  # (phrase,) -> a unit vector
    RELATION = "relation"  # (phrase, phrase) -> probabilities of the seven relations
    MONOTONICITY = "monotonicity"  # (before, slot, after) -> probabilities of the slot's polarities
    NLI = "nli"  # (premise, conclusion) -> probability of entailment
    JUDGE = "judge"  # (premise, conclusion) -> an instruction model's probability of "yes"
    SIMILARITY = "similarity"  # (candidate, reference) -> BLEURT
    VERIFIER = "verifier"  # (*premises, conclusion) -> probabilities: valid, contradicted, each premise idle


class RewardUnavailable(TreewardError):
    """A question got no usable answer. Callers drop the work; they never make up a reward."""


class RoleModel(Protocol):
    """The model behind one role."""

    @property
    def fingerprint(self) -> str:
        """Differs between models that would answer differently, and not between machines."""

    def __call__(self, questions: Sequence[Question]) -> Sequence[Any]:
        """For each question a list of strings, a list of floats or a float, as `Role` describes."""


class Models(ABC):
    """Batched answers from every role, whether its model is in this process or behind gRPC."""

    @abstractmethod
    def ask(self, role: Role, questions: Sequence[Question]) -> list[Any]:
        """One answer for each question. No questions need no model."""

    def relate(self, pairs: Sequence[Pair]) -> np.ndarray:
        """A row of the seven relations' probabilities for each pair. The manual's example calls this."""
        return np.array(self.ask(Role.RELATION, pairs))
