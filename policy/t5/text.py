"""The policy's input format. Trained models depend on every word of it."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import Any

from anyascii import anyascii

from entailment.errors import require
from entailment.state import Action, State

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


def deduction_prompt(state: State, action: Action) -> Prompt:
    """Asks for the conclusion of the action's premises."""
    premises = (f"premise: {state.sentences[premise]}" for premise in action.premises)
    return (f"deduce. hypothesis: {state.hypothesis}", *premises)


def abduction_prompt(conclusion: str, known: Sequence[str]) -> Prompt:
    """Asks for the premise that, with the known ones, gives the conclusion."""
    return (f"abduce. conclusion: {conclusion}", *(f"premise: {premise}" for premise in known))


class Vocabulary:
    """Lower-cases text and drops its final full stop, as EntailmentBank does."""

    def __init__(self, tokenizer: Any) -> None:
        self.tokenizer = tokenizer
        self.end: int = tokenizer.eos_token_id
        self.special = frozenset(tokenizer.all_special_ids)
        self.tokens = lru_cache(maxsize=1 << 16)(self._tokens)
        self._letter = lru_cache(maxsize=1 << 12)(self._known_form)

    def encode(self, prompt: Prompt) -> list[int]:
        return [*(token for part in prompt for token in self.tokens(part)), self.end]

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
        """A word that T5 read without its accents is spelled as the prompt has it."""
        text = self.tokenizer.decode(tokens, skip_special_tokens=True).strip()
        foreign = (word for part in prompt if not part.isascii() for word in WORD.findall(part.lower()))
        spellings = {self._readable(word): word for word in foreign}
        return WORD.sub(lambda word: spellings.get(word[0], word[0]), text)

    def _tokens(self, text: str) -> tuple[int, ...]:
        # T5 has no "<", and without it a user's text cannot spell "</s>" or a sentinel.
        plain = " ".join(self._readable(text.lower()).replace("<", " ").split()).rstrip(". ")
        return tuple(self.tokenizer.encode(plain, add_special_tokens=False, verbose=False))

    def _readable(self, text: str) -> str:
        return text if text.isascii() else "".join(map(self._letter, text))

    def _known_form(self, character: str) -> str:
        tokens = self.tokenizer.encode(character, add_special_tokens=False)
        unknown = not character.isascii() and self.tokenizer.unk_token_id in tokens
        return anyascii(character).lower() if unknown else character
