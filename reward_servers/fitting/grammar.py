"""Random English in which every word carries its polarity, composed as in a monotonicity calculus."""

import re
from collections import defaultdict
from pathlib import Path
from random import Random
from typing import NamedTuple

from entailment.textfile import read_lines
from reward_servers.fitting.inflection import VERB_FORMS, conjugate, plural
from reward_servers.fitting.wordnet import WordNet
from reward_servers.logic.relations import Polarity
from reward_servers.logic.words import FUNCTION_WORDS, OPERATORS, RELATIVES, SUBORDINATORS, tokens, word_set

_MARKS = {"": Polarity.UP, "-": Polarity.DOWN, "~": Polarity.NONE, "?": None}
_SYMBOL = re.compile(r"([-~?]?)([^.]+|\.)\.?(.*)")
_EVERYDAY_TOPICS = {5, 6, 13, 18, 20}
"""Animals, artifacts, food, people and plants."""
_PRONOUNS = word_set("he she they we i you")
MAX_WORDS = 26


class Marked(NamedTuple):
    words: tuple[str, ...]
    polarities: tuple[Polarity | None, ...]
    """None where a word has no label."""


class Grammar:
    """The rules of `grammar.txt`, with words and phrases of WordNet's example sentences as terminals."""

    def __init__(self, wordnet: WordNet) -> None:
        self._rules: dict[str, list[list[str]]] = defaultdict(list)
        for line in read_lines(Path(__file__).with_name("grammar.txt")):
            if line and not line.startswith("#"):
                name, options = line.split(" = ")
                for option in map(str.split, options.split("|")):
                    weight = int(option.pop(0)[:-1]) if option and option[0].endswith("*") else 1
                    self._rules[name] += [option] * weight
        negative = [option for name in self._rules if name.startswith("NEG_") for option in self._rules[name]]
        governing = {option[0].removesuffix("._") for option in negative} | {"too", "than", "little"}
        self._terminals = _terminals(wordnet, OPERATORS | SUBORDINATORS | governing)

    def sample(self, symbol: str, rng: Random, max_words: int = MAX_WORDS) -> Marked:
        while True:
            marked = self._expand(symbol, "", Polarity.UP, rng)
            if 0 < len(marked) <= max_words:
                words = [word for word, _ in marked]
                for i, word in enumerate(words[1:]):
                    if words[i] in ("a", "an"):
                        words[i] = "an" if word[0] in "aeiou" else "a"
                return Marked(tuple(words), tuple(polarity for _, polarity in marked))

    def text(self, symbol: str, rng: Random, max_words: int = 8) -> str:
        return " ".join(self.sample(symbol, rng, max_words).words)

    def _expand(
        self, symbol: str, form: str, outer: Polarity | None, rng: Random
    ) -> list[tuple[str, Polarity | None]]:
        mark, name, own_form = _SYMBOL.findall(symbol)[0]
        inner, form = _MARKS[mark], own_form.strip("_") or form
        polarity = None if outer is None or inner is None else inner.within(outer)
        if options := self._rules.get(f"{name}.{form}") or self._rules.get(name):
            return [word for part in rng.choice(options) for word in self._expand(part, form, polarity, rng)]
        text = rng.choice(self._terminals[name]) if name.isupper() else name
        if name in ("VERB", "PREDICATE") or own_form == "_":
            text = conjugate(text, form)
        elif name in ("NOUN", "COMPOUND") and form == "pl":
            text = plural(text)
        return [(word, polarity) for word in text.split()]


def _terminals(wordnet: WordNet, governing: frozenset[str]) -> dict[str, list[str]]:
    """Words and phrases that hold no operator, so that all of their words share one polarity."""
    governing |= {conjugate(word, form) for word in governing - FUNCTION_WORDS for form in VERB_FORMS}
    pools: dict[str, list[str]] = defaultdict(list)
    for synset in wordnet.synsets.values():
        for lemma in synset.lemmas:
            if governing.isdisjoint(lemma.split()) and (synset.part != "r" or lemma.endswith("ly")):
                weight = (3 if synset.topic in _EVERYDAY_TOPICS else 1) * round(
                    wordnet.frequency[lemma] ** 0.5 / 3
                )
                pools[{"n": "NOUN", "v": "VERB", "a": "ADJECTIVE", "r": "ADVERB"}[synset.part]] += [
                    lemma
                ] * weight
        for example in map(tokens, synset.examples):
            plain = all(word.isalpha() for word in example) and governing.isdisjoint(example)
            if not plain or not 2 <= len(example) <= 12:
                continue
            first, *rest = example
            if first in _PRONOUNS or (synset.part in "vr" and first in ("the", "this", "my", "these")):
                pools["STATEMENT"].append(" ".join(example))
            elif (
                synset.part == "a"
                and first in ("a", "an")
                and len(rest) <= 3
                and FUNCTION_WORDS.isdisjoint(rest)
            ):
                pools["COMPOUND"].append(" ".join(rest))
            verb, *complement = rest if first in _PRONOUNS else example
            for lemma in synset.lemmas if synset.part == "v" and RELATIVES.isdisjoint(complement) else []:
                if verb in (conjugate(lemma, form) for form in VERB_FORMS):
                    pools["PREDICATE"].append(" ".join([lemma, *complement]))
    return pools
