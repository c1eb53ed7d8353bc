"""Which runs of words two sentences share, and where they differ."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import pairwise, takewhile
from typing import NamedTuple

from reward_servers.logic.words import ARTICLES, CONNECTIVES, PHRASE_OPENERS


class Run(NamedTuple):
    """Word positions in the premise and in the conclusion. One side of an unshared run may be empty."""

    source: range
    target: range
    shared: bool


def runs(source: Sequence[str], target: Sequence[str]) -> list[Run]:
    """Runs that cover both sentences in order."""
    gaps = _gaps(source, target)
    for index, gap in enumerate(gaps):
        start = gaps[index - 1].source.stop if index else 0
        stop = gaps[index + 1].source.start if index + 1 < len(gaps) else len(source)
        if not (gap.source and gap.target):
            gaps[index] = _slide(gap, source, target, gap.source.start - start, stop - gap.source.stop)
    first = Run(range(0), range(0), False)
    last = Run(range(len(source), len(source)), range(len(target), len(target)), False)
    result = []
    for left, right in pairwise([first, *gaps, last]):
        between = range(left.source.stop, right.source.start), range(left.target.stop, right.target.start)
        result += [Run(*between, True), right]
    return [run for run in result if run.source or run.target]


def _gaps(source: Sequence[str], target: Sequence[str]) -> list[Run]:
    # difflib is greedy, and could scatter one inserted phrase that repeats words of its sentence.
    head = _common_length(source, target)
    tail = _common_length(source[head:][::-1], target[head:][::-1])
    middles = source[head : len(source) - tail], target[head : len(target) - tail]
    return [
        Run(range(head + i, head + i_end), range(head + j, head + j_end), False)
        for tag, i, i_end, j, j_end in SequenceMatcher(None, *middles, autojunk=False).get_opcodes()
        if tag != "equal"
    ]


def _common_length(first: Sequence[str], second: Sequence[str]) -> int:
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False)))


def _slide(gap: Run, source: Sequence[str], target: Sequence[str], left: int, right: int) -> Run:
    """From "a dog" to "a cat or a dog", the insertion is "a cat or" and not "cat or a"."""
    words, span = (source, gap.source) if gap.source else (target, gap.target)
    shifts = [
        *takewhile(lambda k: words[span.start + k] == words[span.stop + k], range(-1, -left - 1, -1)),
        *takewhile(lambda k: words[span.start + k - 1] == words[span.stop + k - 1], range(1, right + 1)),
    ]

    def phrase_like(shift: int) -> tuple[bool, ...]:
        first, last = words[span.start + shift], words[span.stop + shift - 1]
        return first in CONNECTIVES, last in CONNECTIVES, first in PHRASE_OPENERS, last not in ARTICLES

    shift = max([0, *shifts], key=phrase_like)
    return Run(shifted(gap.source, shift), shifted(gap.target, shift), False)


def shifted(span: range, shift: int) -> range:
    return range(span.start + shift, span.stop + shift)
