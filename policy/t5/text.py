"""The policy's input format. Trained models depend on every word of it."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, chain
from typing import Any

from anyascii import anyascii

from entailment.errors import require
from entailment.state import Action, State
from policy.t5.symbols import restored, spelled_out

MAX_FACTS, MAX_TOKENS = 100, 2048
"""For a problem's hypothesis and facts. EntailmentBank has 25 facts at most."""

WORD = re.compile(r"\w+")

Prompt = tuple[str, ...]
"""An input in parts, each of which is tokenised once however often it recurs."""


def state_prompt(state: State) -> Prompt:
    """The hypothesis, then one part for each sentence."""
    parts = [f"{'use every fact' if state.exhaustive else 'choose facts'}. hypothesis: {state.hypothesis}"]
    for number, sentence in enumerate(state.sentences):
        kind = "fact" if number < len(state.facts) else "conclusion"
        parts.append(f"{kind if number in state.unused else 'used'}: {sentence}")
    return tuple(parts)


def conclusion_part(text: str) -> str:
    return f"conclusion: {text}"


def deduction_prompt(state: State, action: Action) -> Prompt:
    """Asks for the conclusion of the action's premises."""
    premises = (f"premise: {state.sentences[premise]}" for premise in action.premises)
    return (f"deduce. hypothesis: {state.hypothesis}", *premises)


def abduction_prompt(conclusion: str, known: Sequence[str]) -> Prompt:
    """Asks for the premise that, with the known ones, gives the conclusion."""
    return (f"abduce. conclusion: {conclusion}", *(f"premise: {premise}" for premise in known))


def sentences_of(prompt: Prompt) -> list[str]:
    """Its parts without their labels."""
    return [part.partition(": ")[2] for part in prompt]


class Vocabulary:
    """Lower-cases text and drops its final full stop, as EntailmentBank does."""

    def __init__(self, tokenizer: Any) -> None:
        self.tokenizer = tokenizer
        self.end: int = tokenizer.eos_token_id
        self.special = frozenset(tokenizer.all_special_ids)
        self.tokens = lru_cache(maxsize=1 << 16)(self._tokens)
        self.words = lru_cache(maxsize=1 << 16)(self._words)
        self._pieces = lru_cache(maxsize=1 << 16)(self._word_pieces)
        self._lacks = lru_cache(maxsize=1 << 12)(self._is_unknown)

    def encode(self, prompt: Prompt) -> list[int]:
        return [*chain.from_iterable(map(self.tokens, prompt)), self.end]

    def check_fits(self, state: State) -> None:
        """Nothing is ever cut off: T5 takes any length, and what would take too much memory is refused."""
        tokens = sum(len(self.tokens(text)) for text in (state.hypothesis, *state.facts))
        require(
            tokens <= MAX_TOKENS and len(state.facts) <= MAX_FACTS,
            f"The problem {state.hypothesis[:100]!r} has {len(state.facts)} facts and {tokens} tokens. "
            f"The limits are {MAX_FACTS} facts and {MAX_TOKENS} tokens.",
        )

    def fitting(self, hypothesis: str, ranked: Sequence[str]) -> tuple[str, ...]:
        """As many of the best sentences as the limits allow, and at least one."""
        totals = accumulate(len(self.tokens(text)) for text in ranked[:MAX_FACTS])
        room = MAX_TOKENS - len(self.tokens(hypothesis))
        return tuple(ranked[: max(1, sum(total <= room for total in totals))])

    def decode(self, tokens: Sequence[int], prompt: Prompt) -> str:
        """Signs that T5 read as words, and words that it read without accents, are as the prompt has them."""
        text = self.tokenizer.decode(tokens, skip_special_tokens=True).strip()
        parts = [part.lower() for part in prompt]
        foreign = (spelled_out(part, self._lacks) for part in parts if not part.isascii())
        spellings = {self._readable(word): word for part in foreign for word in WORD.findall(part)}
        return restored(WORD.sub(lambda word: spellings.get(word[0], word[0]), text), parts, self._lacks)

    def writable(self, word: str) -> tuple[int, ...]:
        """The word's tokens, less the characters that T5 cannot write."""
        return tuple(token for token in self._pieces(word) if token not in self.special)

    def _tokens(self, text: str) -> tuple[int, ...]:
        return tuple(chain.from_iterable(map(self._pieces, self.words(text))))

    def _words(self, text: str) -> list[str]:
        # No "<" reaches the tokenizer, so a user's text cannot spell "</s>" or a sentinel.
        readable = self._readable(spelled_out(text.lower(), self._lacks)).replace("<", " ")
        return " ".join(readable.split()).rstrip(". ").split()

    def _word_pieces(self, word: str) -> list[int]:
        """No token of T5's reaches over a space, so each word is tokenised only once."""
        return self.tokenizer.encode(word, add_special_tokens=False, verbose=False)

    def _readable(self, text: str) -> str:
        if text.isascii():
            return text
        return "".join(anyascii(letter).lower() if self._lacks(letter) else letter for letter in text)

    def _is_unknown(self, character: str) -> bool:
        return self.tokenizer.unk_token_id in self.tokenizer.encode(character, add_special_tokens=False)
