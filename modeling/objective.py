"""What a model hands to the engine in order to be trained."""

from collections.abc import Hashable, Mapping, Sequence
from random import Random
from typing import NamedTuple, Protocol, TypeVar, runtime_checkable

from torch import Tensor, nn

from modeling.batching import grouped, groups_by_token_budget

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


def passes_of[One](criterion: Criterion[One], samples: Sequence[One], budget: int) -> list[list[One]]:
    """The samples, in passes that are within a token budget. A group is split only if it is too large."""
    own = criterion.own_tokens if isinstance(criterion, Sharing) else 0
    size = max(1, budget // own) if own else 1
    groups = [one[n : n + size] for one in groups_of(criterion, samples) for n in range(0, len(one), size)]
    return groups_by_token_budget(groups, criterion.tokens, budget, own)


class Objective(Criterion[Sample], Protocol[Sample]):
    @property
    def model(self) -> nn.Module:
        """Already on its device. Parameters under `model.heads` are new, and learn at the head rate."""

    def samples(self, rng: Random) -> list[Sample]:
        """One epoch, in any order. Every epoch has the same number of samples."""
