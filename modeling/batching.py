"""Batches that waste little on padding."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import chain

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor


def by_token_budget(
    lengths: Sequence[int], budget: int, extras: Sequence[int] | None = None
) -> list[list[int]]:
    """Indices, longest first, in groups whose padded size is within `budget`. A longer item goes alone.

    `extras` are the items' further tokens, which need no padding.
    """
    batches: list[list[int]] = []
    used = 0
    for index in sorted(range(len(lengths)), key=lambda i: -lengths[i]):
        extra = extras[index] if extras else 0
        if batches and (used := used + lengths[batches[-1][0]] + extra) <= budget:
            batches[-1].append(index)
        else:
            batches.append([index])
            used = lengths[index] + extra
    return batches


def map_in_batches[Item, Result](
    function: Callable[[list[Item]], Sequence[Result]],
    items: Sequence[Item],
    lengths: Sequence[int],
    budget: int,
) -> list[Result]:
    """Apply a batched function within a token budget, and return its results in the order of `items`."""
    results: dict[int, Result] = {}
    for batch in by_token_budget(lengths, budget):
        results.update(zip(batch, function([items[i] for i in batch]), strict=True))
    return [results[i] for i in range(len(items))]


def grouped[Item](items: Iterable[Item], key: Callable[[Item], Hashable]) -> list[list[Item]]:
    groups: dict[Hashable, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return list(groups.values())


def groups_by_token_budget[Item](
    groups: Sequence[list[Item]], shared: Callable[[Item], int], budget: int, own: int = 0
) -> list[list[Item]]:
    """Batches of whole groups. A group takes its first item's `shared` tokens, and `own` for each item."""
    lengths, extras = [shared(group[0]) for group in groups], [own * len(group) for group in groups]
    return [[item for n in batch for item in groups[n]] for batch in by_token_budget(lengths, budget, extras)]


def send(values: ArrayLike, device: torch.device, dtype: torch.dtype | None = None) -> Tensor:
    """A tensor on the device, without waiting for the work that is queued there."""
    tensor = torch.as_tensor(values, dtype=dtype)
    return (tensor.pin_memory() if device.type == "cuda" else tensor).to(device, non_blocking=True)


def pad(rows: Sequence[Sequence[int]], device: torch.device, fill: int = 0) -> tuple[Tensor, Tensor]:
    """The rows as one [B, L] tensor, and the mask that is true on their own entries."""
    padded, mask = pad_on_host(rows, fill)
    return send(padded, device), send(mask, device)


def pad_on_host(rows: Sequence[Sequence[int]], fill: int = 0, multiple: int = 1) -> tuple[Tensor, Tensor]:
    """Like `pad`, with L rounded up to a `multiple`."""
    lengths = np.array([len(row) for row in rows])
    mask = np.arange(lengths.max() + -lengths.max() % multiple) < lengths[:, None]
    padded = np.full(mask.shape, fill, dtype=np.int64)
    padded[mask] = np.fromiter(chain.from_iterable(rows), np.int64, lengths.sum())
    return torch.from_numpy(padded), torch.from_numpy(mask)


def regrouped(flat: Tensor, starts: Sequence[int], lengths: Sequence[int], fill: float) -> Tensor:
    """These runs of a flat tensor as the rows of a padded one."""
    runs = [range(start, start + length) for start, length in zip(starts, lengths, strict=True)]
    index, real = pad(runs, flat.device)
    return torch.where(real, flat.index_select(0, index.flatten()).view_as(index), fill)


def sum_parts(states: Tensor, lengths: Tensor) -> Tensor:
    """The sums [B, P, D], in fp32, of consecutive parts of the states [B, L, D] that have these lengths."""
    ends, positions = lengths.cumsum(1)[..., None], torch.arange(states.shape[1], device=states.device)
    inside = (positions >= ends - lengths[..., None]) & (positions < ends)
    return inside.float() @ states.float()
