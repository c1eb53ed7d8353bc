"""Whether a predicted conclusion says the same as the gold one."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

BLEURT_THRESHOLD = 0.28
NOT_IN_T5 = re.compile(r"[^ -;=-\[\]_a-z|£«\xad®°»ÉÎÜßàáâäçèéêîóôöùûüăşţșțавдеиклмнорсту–—‘’“”„•′€▁]")


@dataclass(frozen=True)
class Similarity:
    name: str
    score: Callable[[Sequence[tuple[str, str]]], Sequence[float]]
    """Of each (candidate, reference)."""
    threshold: float

    def passes(self, pairs: Sequence[tuple[str, str]]) -> list[bool]:
        scores = self.score([(_as_t5_reads(ours), _as_t5_reads(gold)) for ours, gold in pairs])
        return [score >= self.threshold for score in scores]


def token_f1(pairs: Sequence[tuple[str, str]]) -> list[float]:
    sets = [(set(candidate.split()), set(reference.split())) for candidate, reference in pairs]
    return [2 * len(a & b) / max(1, len(a) + len(b)) for a, b in sets]


TOKEN_F1 = Similarity("token-f1", token_f1, 0.55)


def _as_t5_reads(text: str) -> str:
    """The official scorer forgives a T5 model the characters that it cannot write."""
    return re.sub(" {2,}", " ", NOT_IN_T5.sub(" ", text.lower()))
