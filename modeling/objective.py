"""What a model hands to the engine in order to be trained."""

from collections.abc import Hashable, Mapping, Sequence
from random import Random
from typing import NamedTuple, Protocol, TypeVar, runtime_checkable

from torch import Tensor, nn

from modeling.batching import by_token_budget, grouped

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


@runtime_checkable
class Sharing(Protocol[Scored]):
    """A criterion whose samples share work, if they are in the same pass."""

    def group(self, sample: Scored) -> Hashable:
        """The same for samples that do."""

    @property
    def own_tokens(self) -> int:
        """About what each sample adds to the `tokens` that its group shares."""


def groups_of[One](criterion: Criterion[One], samples: Sequence[One]) -> list[list[One]]:
    return grouped(samples, criterion.group) if isinstance(criterion, Sharing) else [[one] for one in samples]


def passes_of[One](criterion: Criterion[One], groups: Sequence[list[One]], budget: int) -> list[list[One]]:
    """The groups' samples, in passes that are within a token budget."""
    lengths = [criterion.tokens(group[0]) for group in groups]
    extras = (
        [criterion.own_tokens * len(group) for group in groups] if isinstance(criterion, Sharing) else None
    )
    batches = by_token_budget(lengths, budget, extras)
    return [[sample for n in batch for sample in groups[n]] for batch in batches]


class Objective(Criterion[Sample], Protocol[Sample]):
    @property
    def model(self) -> nn.Module:
        """Already on its device. Parameters under `model.heads` are new, and learn at the head rate."""

    def samples(self, rng: Random) -> list[Sample]:
        """One epoch, in any order. Every epoch has the same number of samples."""
