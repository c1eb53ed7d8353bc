"""Problems that are encoded once, for all their steps, episodes and beams.

The hypothesis and the facts never attend to a conclusion, so their keys and values are kept. A conclusion
attends to those and to itself, so its vector is the same in every state that has it.
"""

from collections.abc import Iterable, Sequence

import torch
from torch import Tensor

from entailment.state import State
from modeling.batching import by_token_budget, pad
from policy.t5.network import T5, Past
from policy.t5.pointer import centred, part_means
from policy.t5.text import Vocabulary, conclusion_part, state_prompt


class EncodedProblems:
    def __init__(self, t5: T5, vocabulary: Vocabulary, states: Iterable[State], token_budget: int) -> None:
        self._t5, self._vocabulary, self._token_budget = t5, vocabulary, token_budget
        self._vectors: list[Tensor] = []
        self._rows: dict[State, range] = {}
        """Where each problem's hypothesis and facts are among the vectors."""
        self._conclusions: dict[tuple[State, str], int] = {}
        self._spans: dict[State, range] = {}
        """Where each problem's tokens are in `_layers`."""
        prompts = {start: state_prompt(start) for start in dict.fromkeys(state.start for state in states)}
        starts, tokens = list(prompts), list(map(vocabulary.encode, prompts.values()))
        kept: list[list[Tensor]] = [[] for _ in t5.model.encoder.block]
        ends = [0]
        for batch in by_token_budget(list(map(len, tokens)), token_budget):
            encoded, layers = t5.encode_and_keep([tokens[n] for n in batch])
            own = [starts[n] for n in batch]
            self._rows.update(zip(own, self._add(encoded, [prompts[start] for start in own]), strict=True))
            for n in batch:
                ends.append(ends[-1] + len(tokens[n]))
                self._spans[starts[n]] = range(*ends[-2:])
            for parts, layer in zip(kept, layers, strict=True):
                parts.append(layer)
        # Each layer's parts are freed as soon as they are joined.
        self._layers = [torch.cat(kept.pop(0)) for _ in t5.model.encoder.block]

    def continues(self, states: Iterable[State]) -> bool:
        """Whether all are later states of these problems."""
        return all(state.steps and state.start in self._rows for state in states)

    def read(self, states: Iterable[State]) -> None:
        """Encode the conclusions that are new."""
        new: dict[State, dict[str, None]] = {}
        for state in states:
            for step in state.steps:
                if (state.start, step.conclusion) not in self._conclusions:
                    new.setdefault(state.start, {})[step.conclusion] = None
        starts, parts = list(new), [list(map(conclusion_part, texts)) for texts in new.values()]
        tokens = [list(map(self._vocabulary.tokens, own)) for own in parts]
        # A kept token is only copied, which costs a fraction of encoding one.
        sizes = [sum(map(len, own)) + len(self._spans[s]) // 4 for s, own in zip(starts, tokens, strict=True)]
        for batch in by_token_budget(sizes, self._token_budget):
            past = Past(self._layers, [self._spans[starts[n]] for n in batch])
            encoded = self._t5.encode_after([tokens[n] for n in batch], past)
            for n, rows in zip(batch, self._add(encoded, [parts[n] for n in batch]), strict=True):
                self._conclusions.update(
                    zip(((starts[n], text) for text in new[starts[n]]), rows, strict=True)
                )

    def vectors(self, states: Sequence[State]) -> Tensor:
        """[B, 1 + N, D], for the hypothesis and each sentence of states that have been read."""
        if len(self._vectors) > 1:
            self._vectors = [torch.cat(self._vectors)]
        rows = [
            [*self._rows[state.start], *(self._conclusions[state.start, s.conclusion] for s in state.steps)]
            for state in states
        ]
        index, real = pad(rows, self._vectors[0].device)
        return centred(self._vectors[0].index_select(0, index.flatten()).unflatten(0, index.shape), real)

    def _add(self, encoded: Tensor, prompts: Sequence[Sequence[str]]) -> list[range]:
        """Store the vectors of each row's parts, and say where."""
        means, _ = part_means(encoded, [[len(self._vocabulary.tokens(p)) for p in own] for own in prompts])
        first, width = sum(map(len, self._vectors)), means.shape[1]
        self._vectors.append(means.flatten(0, 1))
        return [range(first + n * width, first + n * width + len(own)) for n, own in enumerate(prompts)]
