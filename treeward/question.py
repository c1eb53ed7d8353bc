"""A hypothesis and its facts as a user gave them, and as the models read them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from entailment.errors import require
from entailment.rows import FACT_NAME, numbered
from entailment.sentences import MAX_CHARACTERS, essence, plain
from entailment.tree import wording

MAX_FACTS = 5000

Facts = Sequence[str] | Mapping[str, str]


@dataclass(frozen=True)
class Question:
    hypothesis: str
    facts: dict[str, str]
    """By name. None at all stands for the prover's corpus."""
    id: str = "1"

    @classmethod
    def of(cls, hypothesis: str, facts: Facts | None, id: str = "1") -> Self:
        require(not isinstance(facts, str), "The facts must be a list of sentences, not one text.")
        named = dict(facts) if isinstance(facts, Mapping) else numbered(list(() if facts is None else facts))
        require(
            len(named) <= MAX_FACTS, f"{len(named)} facts are more than {MAX_FACTS}. Give them as a corpus."
        )
        require(
            all(FACT_NAME.fullmatch(str(name)) for name in named), "Facts are named sent1, sent2 and so on."
        )
        for name, text in {"The hypothesis": hypothesis, **named}.items():
            require(isinstance(text, str), f"{name} must be text.")
            require(len(text) <= MAX_CHARACTERS, f"{name} is over {MAX_CHARACTERS} characters long.")
            require(text == text.encode(errors="replace").decode(), f"{name} is not UTF-8 text.")
        require(wording(hypothesis), "The hypothesis has no words.")
        require(facts is None or any(map(wording, named.values())), "There are no facts.")
        return cls(" ".join(hypothesis.split()), named, id)

    @cached_property
    def names(self) -> dict[str, str]:
        """Each distinct fact's plain text, with its first name, in an order that the texts alone decide."""
        spellings: dict[str, list[str]] = {}
        for name, text in self.facts.items():
            if wording(text):
                spellings.setdefault(essence(text), []).append(name)
        return {min(plain(self.facts[name]) for name in own): own[0] for _, own in sorted(spellings.items())}
