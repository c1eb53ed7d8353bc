"""Alignment of two chunked sentences, as the edits that turn one into the other.

A chunker cuts the same words differently in different sentences, so shared words are paired first and
chunks are cut again where sharing ends. That also keeps "no" out of the edit from "no dog" to "no small
dog": the relation is read from the edit alone, and the context acts once, through its polarity.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from reward_servers.logic.difference import runs, shifted
from reward_servers.logic.sentence import Sentence, split
from reward_servers.logic.words import OPERATORS

MOVE_SIMILARITY = 0.7
"""The cosine above which chunks in different places are paired."""
SAME_PLACE_BONUS = 0.75
"""Enough to pair unrelated chunks that stand between the same shared words."""
SHORT_PHRASE = 3
"""A difference of so few words is judged whole: "grizzly bears" are "wild animals", but not word by word."""
NOTHING = range(0)


class Edit(NamedTuple):
    """Word positions in the premise and the conclusion. An insertion or deletion has one empty side."""

    source: range
    target: range
    moved: bool = False


class _Chunk(NamedTuple):
    run: int
    span: range


class Alignment:
    """In two stages, so that a caller can embed the `phrases` of many alignments in one batch."""

    def __init__(self, premise: Sentence, conclusion: Sentence) -> None:
        self.premise, self.conclusion = premise, conclusion
        self._kept: list[tuple[int, Edit]] = []
        self._sources: list[_Chunk] = []
        self._targets: list[_Chunk] = []
        for index, run in enumerate(runs(premise.forms, conclusion.forms)):
            if run.shared:
                offset = run.target.start - run.source.start
                spans = split(run.target, conclusion.cuts)
                self._kept += [(index, Edit(shifted(span, -offset), span)) for span in spans]
            else:
                self._sources += [_Chunk(index, span) for span in _chunks(premise, run.source)]
                self._targets += [_Chunk(index, span) for span in _chunks(conclusion, run.target)]
        self._source_phrases = [premise.phrase(chunk.span) for chunk in self._sources]
        self._target_phrases = [conclusion.phrase(chunk.span) for chunk in self._targets]

    @property
    def phrases(self) -> list[str]:
        """Those whose vectors `edits` needs."""
        return self._source_phrases + self._target_phrases if self._sources and self._targets else []

    def edits(self, vectors: Mapping[str, np.ndarray]) -> list[Edit]:
        """Every word of both sentences in exactly one edit, in reading order."""
        pairs = [(self._sources[i], self._targets[j]) for i, j in self._match(vectors)]
        deleted = _merged(set(self._sources) - {source for source, _ in pairs})
        inserted = _merged(set(self._targets) - {target for _, target in pairs})
        placed = [
            *self._kept,
            *(
                (target.run, Edit(source.span, target.span, source.run != target.run))
                for source, target in pairs
            ),
            *((chunk.run, Edit(chunk.span, NOTHING)) for chunk in deleted),
            *((chunk.run, Edit(NOTHING, chunk.span)) for chunk in inserted),
        ]
        return [edit for _, edit in sorted(placed, key=lambda item: (item[0], item[1].target.stop))]

    def _match(self, vectors: Mapping[str, np.ndarray]) -> list[tuple[int, int]]:
        if not self.phrases:
            return []
        cosine = np.inner(
            [vectors[p] for p in self._source_phrases], [vectors[p] for p in self._target_phrases]
        )
        same_place = np.equal.outer([c.run for c in self._sources], [c.run for c in self._targets])
        return best_pairs(np.maximum(cosine, 0) + SAME_PLACE_BONUS * same_place - MOVE_SIMILARITY)


def best_pairs(gain: np.ndarray) -> list[tuple[int, int]]:
    """The Hungarian algorithm, where a row or column may stay unpaired and gain nothing."""
    rows, columns = linear_sum_assignment(np.maximum(gain, 0), maximize=True)
    return [(int(i), int(j)) for i, j in zip(rows, columns, strict=True) if gain[i, j] > 0]


def _chunks(sentence: Sentence, span: range) -> list[range]:
    """The chunker's cuts, and one that parts an operator from the words that it governs."""
    governed = {i for i in span[1:] if sentence.words[i - 1] in OPERATORS}
    operators = {i for i in span if sentence.words[i] in OPERATORS}
    cuts = sentence.cuts if len(span) > SHORT_PHRASE else set()
    return split(span, (cuts | governed) - (governed & operators))


def _merged(chunks: set[_Chunk]) -> list[_Chunk]:
    """Neighbours make one edit: "that does not bark" narrows a noun, though "not" alone would negate."""
    merged: list[_Chunk] = []
    for chunk in sorted(chunks, key=lambda chunk: chunk.span.start):
        if merged and merged[-1].span.stop == chunk.span.start:
            merged[-1] = _Chunk(chunk.run, range(merged[-1].span.start, chunk.span.stop))
        else:
            merged.append(chunk)
    return merged
