"""A hypothesis and its facts as a user gave them, and as the models read them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from entailment.errors import located, require
from entailment.rows import FACT_NAME, numbered
from entailment.sentences import MAX_CHARACTERS, plain
from entailment.tree import wording

MAX_FACTS, MAX_CHOICES = 5000, 100

Facts = Sequence[str] | Mapping[str, str]


@dataclass(frozen=True)
class Question:
    hypothesis: str
    facts: dict[str, str]
    """By name. None at all stands for the prover's corpus."""
    id: str = "1"
    place: str = ""
    """Where it stands in a batch, for messages."""
    choices: tuple[str, ...] = ()
    """Hypotheses to choose among, of which `hypothesis` is the first."""

    @classmethod
    def of(cls, hypothesis: str, facts: Facts | None, id: str = "1", place: str = "") -> Self:
        with located(place):
            return cls(*_checked(hypothesis, facts), id, place)

    @classmethod
    def among(cls, choices: Sequence[str], facts: Facts | None, id: str = "1", place: str = "") -> Self:
        with located(place):
            require(isinstance(choices, list | tuple) and choices, "The choices must be a list of sentences.")
            require(len(choices) <= MAX_CHOICES, f"{len(choices)} choices are more than {MAX_CHOICES}.")
            for number, choice in enumerate(choices, 1):
                check_sentence(choice, f"Choice {number}")
            return cls(
                *_checked(choices[0], facts), id, place, tuple(" ".join(one.split()) for one in choices)
            )

    @property
    def hypotheses(self) -> tuple[str, ...]:
        return self.choices or (self.hypothesis,)

    @cached_property
    def names(self) -> dict[str, str]:
        """Each distinct fact's plain text, with its first name, in an order that the texts alone decide."""
        spelled = {plain(text): name for name, text in reversed(self.facts.items()) if wording(text)}
        return dict(sorted(spelled.items()))


def check_sentence(text: str, name: str) -> None:
    _check_text(text, name)
    require(wording(text), f"{name} has no words.")


def _check_text(text: str, name: str) -> None:
    require(isinstance(text, str), f"{name} must be text.")
    require(len(text) <= MAX_CHARACTERS, f"{name} is over {MAX_CHARACTERS} characters long.")
    require(text == text.encode(errors="replace").decode(), f"{name} is not UTF-8 text.")


def _checked(hypothesis: str, facts: Facts | None) -> tuple[str, dict[str, str]]:
    require(
        facts is None or (isinstance(facts, Iterable) and not isinstance(facts, str)),
        f"The facts must be a list of sentences, not a {type(facts).__name__}.",
    )
    named = dict(facts) if isinstance(facts, Mapping) else numbered(list(() if facts is None else facts))
    require(len(named) <= MAX_FACTS, f"{len(named)} facts are more than {MAX_FACTS}. Give them as a corpus.")
    require(all(FACT_NAME.fullmatch(str(name)) for name in named), "Facts are named sent1, sent2 and so on.")
    check_sentence(hypothesis, "The hypothesis")
    for name, text in named.items():
        _check_text(text, name)
    require(facts is None or any(map(wording, named.values())), "There are no facts.")
    return " ".join(hypothesis.split()), named
