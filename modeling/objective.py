"""What a model hands to the engine in order to be trained."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import NamedTuple, Protocol, TypeVar

from torch import Tensor, nn

Sample = TypeVar("Sample")
Scored = TypeVar("Scored", contravariant=True)


class Loss(NamedTuple):
    """Sums over the samples of a batch, so that the way it is split changes nothing."""

    total: Tensor
    metrics: Mapping[str, Tensor | float]
    """Tensors are read only after the backward pass, so that a GPU is not left waiting."""


class Criterion(Protocol[Scored]):
    def tokens(self, sample: Scored) -> int:
        """The sample's length, by which batches are formed."""

    def loss(self, samples: Sequence[Scored]) -> Loss:
        """It must enter autocast itself, because DeepSpeed turns off one that is entered around it."""


class Objective(Criterion[Sample], Protocol[Sample]):
    @property
    def model(self) -> nn.Module:
        """Already on its device. Parameters under `model.heads` are new, and learn at the head rate."""

    def samples(self, rng: Random) -> list[Sample]:
        """One epoch, in any order. Every epoch has the same number of samples."""
