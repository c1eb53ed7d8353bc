"""A chunked sentence, addressed by word position."""

import re
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise

from reward_servers.logic.words import PUNCTUATION, base_form, tokens, words

_REST_OF_ALTERNATIVES = re.compile(r"(?:, (?:\w+ ){1,2})*(?:, )?n?or ")


class Sentence:
    """Punctuation has no position: it is never edited, but it stays in the contexts."""

    def __init__(self, chunks: Sequence[str]) -> None:
        self._tokens = tokens(" ".join(chunks))
        self._places = [place for place, token in enumerate(self._tokens) if token not in PUNCTUATION]
        self.words = [self._tokens[place] for place in self._places]
        self.forms = [base_form(word) for word in self.words]
        self.cuts = set(accumulate(len(words(chunk)) for chunk in chunks))

    def phrase(self, span: range) -> str:
        return " ".join(self.words[span.start : span.stop])

    def context(self, span: range) -> tuple[str, str, str]:
        """The text before, of and after a span that is not empty."""
        start, stop = self._places[span[0]], self._places[span[-1]] + 1
        return (
            " ".join(self._tokens[:start]),
            " ".join(self._tokens[start:stop]),
            " ".join(self._tokens[stop:]),
        )

    def is_alternative(self, span: range) -> bool:
        """Whether the span is an item of a list such as "tea, coffee or milk", without the word "or"."""
        before, _, after = self.context(span)
        # A lone ", or" joins clauses as often as it joins items.
        listed = before.endswith(",") or (after.startswith(",") and not after.startswith(", or "))
        return listed and len(span) <= 2 and bool(_REST_OF_ALTERNATIVES.match(after))


def split(span: range, cuts: Iterable[int]) -> list[range]:
    edges = sorted({span.start, span.stop, *(cut for cut in cuts if cut in span)})
    return [range(start, stop) for start, stop in pairwise(edges)]
