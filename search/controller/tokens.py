"""The encoder's input: `[CLS] target [SEP] sentence [SEP] ...`, with a mark on each token."""

import re
from collections import Counter
from functools import lru_cache
from typing import Any, NamedTuple

from entailment.state import State
from modeling.lexicon import stems

MATCHES = 7
"""A token's word is no content word, or else is in the target or not, and in 0, 1 or more other sentences."""
MARKS = 3 * MATCHES
"""Each of those has one mark for the target, one for a fact and one for a conclusion."""


class Tokens(NamedTuple):
    ids: list[int]
    marks: list[int]
    lengths: list[int]
    """The number of tokens in [CLS], the target and each sentence."""


class Reader:
    def __init__(self, tokenizer: Any, overlap: bool) -> None:
        self.tokenizer, self._overlap = tokenizer, overlap
        self._sentence = lru_cache(maxsize=1 << 16)(self._tokenised)

    def length(self, view: State) -> int:
        return 1 + sum(len(self._sentence(text)) for text in (view.hypothesis, *view.sentences))

    def __call__(self, view: State) -> Tokens:
        wanted = set(stems(view.hypothesis))
        holders = Counter(stem for sentence in view.sentences for stem in stems(sentence))
        tokens = Tokens([self.tokenizer.cls_token_id], [0], [1])
        for number, text in enumerate((view.hypothesis, *view.sentences)):
            role = (number > 0) + (number > len(view.facts))
            for token, stem in self._sentence(text):
                others = min(2, max(0, holders[stem] - (number > 0)))
                tokens.ids.append(token)
                tokens.marks.append(role * MATCHES + (1 + 3 * (stem in wanted) + others if stem else 0))
            tokens.lengths.append(len(self._sentence(text)))
        return tokens

    def _tokenised(self, text: str) -> tuple[tuple[int, str], ...]:
        """Each token with its word's stem, or with nothing."""
        plain = " ".join(text.lower().split()).rstrip(". ")
        encoded = self.tokenizer(plain, add_special_tokens=False, return_offsets_mapping=True, verbose=False)
        words = re.finditer(r"\w+", plain) if self._overlap else ()
        stem_at = {place: "".join(stems(word[0])) for word in words for place in range(*word.span())}
        own = [stem_at.get(end - 1, "") for _, end in encoded["offset_mapping"]]
        return (*zip(encoded["input_ids"], own, strict=True), (self.tokenizer.sep_token_id, ""))
