"""The figures of a tree that has no gold one to be compared with. They rest on the verifier's verdicts."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from statistics import fmean
from typing import Self


@dataclass(frozen=True)
class Validity:
    supported: float
    valid_steps: float
    """The share of its steps that hold."""
    length: float
    accuracy: float | None
    """Whether it is supported just if the row's `answer` is true. None if some row has no answer."""

    @classmethod
    def mean(cls, problems: Sequence[Self]) -> Self:
        *columns, answers = zip(*map(astuple, problems), strict=True)
        supported, valid_steps, length = map(fmean, columns)
        return cls(supported, valid_steps, length, None if None in answers else fmean(answers))

    @property
    def figures(self) -> dict[str, float]:
        shown = {"Supported": 100 * self.supported, "Valid steps": 100 * self.valid_steps}
        return (
            shown
            | {"Length": self.length}
            | ({} if self.accuracy is None else {"Accuracy": 100 * self.accuracy})
        )

    @property
    def headline(self) -> str:
        return "Supported" if self.accuracy is None else "Accuracy"

    @property
    def logged(self) -> dict[str, float]:
        """The headline comes first."""
        own = {"supported": self.supported, "valid_steps": self.valid_steps, "length": self.length}
        return own if self.accuracy is None else {"accuracy": self.accuracy} | own
