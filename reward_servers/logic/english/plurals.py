"""What a whole step shows about its plural nouns."""

from collections.abc import Sequence
from functools import lru_cache

from reward_servers.logic.english.lexicon import is_known, is_surely_verb, looks_plural, singular, verb_of
from reward_servers.logic.english.symbols import Words
from reward_servers.logic.english.vocabulary import GRAMMAR, PREPOSITIONS, RELATIVES
from reward_servers.logic.words import word_set

_LINKS = word_set("if iff when unless")
_BEFORE_CLAUSE = _LINKS | word_set("then , and or either that")


def plurals(sentences: Sequence[Words]) -> frozenset[str]:
    """The plural nouns. Spelling cannot tell "Ines" from "wugs", so agreement in the whole step decides."""
    evidence = [_number_evidence(words) for words in sentences]
    likely, sure, single = (frozenset().union(*(each[part] for each in evidence)) for part in range(3))
    counted = frozenset().union(*(each[3] for each in evidence))
    unknown = {word for words in sentences for word in words if _may_be_plural(word)}
    return (likely - single) | sure | {word for word in unknown - single if singular(word) in counted}


def _may_be_plural(word: str) -> bool:
    return word.endswith("ics") or (word.endswith("s") and not is_known(word))


@lru_cache(maxsize=1 << 14)
def _number_evidence(words: Words) -> tuple[set[str], set[str], set[str], set[str]]:
    """Words that look plural, that surely are, that surely are not, and that follow "a" or "every"."""
    sure, single, counted = set(), set(), set()
    for before, word, after in zip(("", *words), words, (*words[1:], "."), strict=False):
        if before in ("a", "an", "every", "each"):
            counted.add(word)
        if not _may_be_plural(word):
            continue
        is_subject = before in ("", "if", "then", ",", "that", "unless", "only", "no", "some")
        third_person = after in ("is", "was", "has", "does") or (
            is_surely_verb(after) and verb_of(after, "VBZ")
        )
        if word in counted or (is_subject and third_person):
            single.add(word)
        elif before == "all" or (is_subject and after in ("are", "were", "have", "do")):
            sure.add(word)
    return set(filter(looks_plural, words)), sure, single, counted


def wholes(sentences: Sequence[Words], plural: frozenset[str]) -> frozenset[str]:
    """Plurals that stand for one thing, as in "if prices rise", because the step never picks out a member."""
    in_rules = {word for words in sentences if not _LINKS.isdisjoint(words) for word in plural & set(words)}
    for words in sentences if in_rules else ():
        in_rules -= {word for word in in_rules if singular(word) in words}
        in_rules -= {word for at, word in enumerate(words) if word in in_rules and not _is_subject(words, at)}
    return frozenset(in_rules)


def _is_subject(words: Words, at: int) -> bool:
    """Whether the noun opens a clause, with no determiner and nothing after it that restricts it."""
    before = next((word for word in reversed(words[:at]) if word in GRAMMAR or word == ","), ",")
    after = words[at + 1 : at + 2]
    is_restricted = not (RELATIVES | PREPOSITIONS).isdisjoint(after)
    return before in _BEFORE_CLAUSE and bool(after) and not is_restricted and "they" not in words
