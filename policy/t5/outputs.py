"""What the decoder chooses among for a batch of prompts: the whole vocabulary, or the words it may copy."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
import torch
from torch import Tensor

from modeling.batching import send
from policy.t5.copying import ROOT, STRIDE, Trie
from policy.t5.network import MASKED, T5

MULTIPLE = 32
"""The number of options is padded to a multiple of this, so that they can be searched by blocks."""


class Output(Protocol):
    def path(self, row: int, tokens: Sequence[int]) -> Sequence[int]:
        """The option to take for each token."""

    def logp(self, states: Tensor, rows: Tensor, last: Tensor) -> Tensor:
        """[n, options], for decoder states of these rows, each after its `last` option. 0 is the start."""

    def tokens(self, rows: Tensor, options: Tensor) -> Tensor: ...


class FreeOutput:
    """An option is a token."""

    def __init__(self, t5: T5, unwritable: Tensor) -> None:
        self._t5, self._unwritable = t5, unwritable

    def path(self, row: int, tokens: Sequence[int]) -> Sequence[int]:
        return tokens

    def logp(self, states: Tensor, rows: Tensor, last: Tensor) -> Tensor:
        logits = self._t5.logits(states)
        with torch.no_grad():  # a masked token's gradient is zero as it is
            logits.index_fill_(1, self._unwritable, MASKED)
        return logits.log_softmax(-1, dtype=torch.float32)

    def tokens(self, rows: Tensor, options: Tensor) -> Tensor:
        return options


class CopiedOutput:
    """An option is a node of the row's trie. Logits are computed only for the tokens that some row has."""

    def __init__(self, t5: T5, tries: Sequence[Trie], device: torch.device) -> None:
        size = 1 + max(len(trie.nodes) for trie in tries)
        edges = np.full((len(tries), size + -size % MULTIPLE), -STRIDE)  # No node is the parent of padding.
        ends = np.zeros(edges.shape, bool)
        for row, trie in enumerate(tries):
            edges[row, 1 : 1 + len(trie.nodes)] = np.fromiter(trie.nodes, np.int64)
            ends[row, np.fromiter(trie.ends, np.int64)] = True
        parents, tokens = np.divmod(edges, STRIDE)
        present = np.bincount(tokens.ravel()) > 0
        self._parents, self._tokens, self._columns, self._ends = (
            send(table, device) for table in (parents, tokens, (present.cumsum() - 1)[tokens], ends)
        )
        self._tries, self._logits = tries, t5.logits_among(send(present.nonzero()[0], device))

    def path(self, row: int, tokens: Sequence[int]) -> Sequence[int]:
        return self._tries[row].walk(tokens)

    def logp(self, states: Tensor, rows: Tensor, last: Tensor) -> Tensor:
        parents = self._parents[rows]
        allowed = (parents == last[:, None]) | (parents == ROOT) & self._ends[rows, last][:, None]
        logits = self._logits(states).float().gather(1, self._columns[rows])
        return torch.where(allowed, logits, MASKED).log_softmax(-1)

    def tokens(self, rows: Tensor, options: Tensor) -> Tensor:
        return self._tokens[rows, options]
