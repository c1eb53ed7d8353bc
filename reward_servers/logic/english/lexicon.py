"""Parts of speech and inflection: from lemminflect for real words, by the regular rules for coined ones."""

import re
from functools import lru_cache

import lemminflect

from entailment.inflection import lemmas, loading, with_s, without_s
from reward_servers.logic.english.vocabulary import COMMON_VERBS, GRAMMAR
from reward_servers.logic.words import word_set

_remembered = lru_cache(maxsize=1 << 16)
UNCOUNTED = word_set(
    "fish sheep deer species series aircraft offspring salmon trout moose bison shrimp staff"
)
"""The same in the singular and the plural."""
_PLURALS = {"people": "person", "leaves": "leaf", "lives": "life", "bases": "base", "bacteria": "bacterium"}
_NOT_PLURAL = word_set("news physics mathematics economics politics gas lens means data media")


def is_known(word: str) -> bool:
    return bool(lemmas(word)) or word in GRAMMAR


def is_adjective(word: str) -> bool:
    if is_known(word):
        return word not in GRAMMAR and ("ADJ" in lemmas(word) or is_participle(word))
    return bool(re.search(r"..(?:[^aeiou]y|ish|ous|ful|ive|less|ed|[ai]ble)$", word))


def is_adverb(word: str) -> bool:
    return set(lemmas(word)) == {"ADV"} or (not is_known(word) and len(word) > 7 and word.endswith("ly"))


def is_negated(word: str) -> bool:
    return word.startswith("non-") and word[4:].isalpha()


def is_noun(word: str) -> bool:
    return word not in GRAMMAR and ("NOUN" in lemmas(word) or (not lemmas(word) and word[0].isalpha()))


@_remembered
def singular(word: str) -> str:
    """Of a word that is known, or taken, to be a plural noun."""
    if word in _PLURALS or word in UNCOUNTED or word in _NOT_PLURAL:
        return _PLURALS.get(word, word)
    if nouns := lemmas(word).get("NOUN"):
        regular = word[:-1] if word.endswith("ics") else word  # The dictionary has "ceramics" as a craft.
        return next((noun.replace("-", "") for noun in nouns if noun != word), regular)
    if "-" in word.strip("-"):
        front, _, last = word.rpartition("-")
        return f"{front}-{singular(last)}"
    return without_s(word)


@_remembered
def spelling(noun: str) -> str:
    """One spelling for the singulars that a coined plural may have: "blorses" is of "blors" or "blorse"."""
    return noun if is_known(noun) else re.sub(r"(?:(?<=[sxz])|(?<=[cs]h))e$", "", re.sub(r"ie$", "y", noun))


@_remembered
def looks_plural(word: str) -> bool:
    if "NOUN" in lemmas(word):
        return word in _PLURALS or (singular(word) != word and lemmas(word)["NOUN"] != (word,))
    if "-" in word.strip("-"):
        return looks_plural(word.rpartition("-")[2])
    return not is_known(word) and word.isalpha() and bool(re.search(r"..[^aiosu]s$", word))


@_remembered
def inflected(verb: str, tag: str) -> tuple[str, ...]:
    """The spellings of a verb's form, by its Penn tag."""
    if "VERB" in lemmas(verb):
        with loading:
            forms = lemminflect.getInflection(verb, tag, inflect_oov=False)
        if forms:
            return forms
        if tag == "VBN":
            return inflected(verb, "VBD")
    stem = re.sub(r"(?<=[^aeiou])y$", "ie", verb)
    past = stem.removesuffix("e") + "ed"
    return (
        {"VBZ": with_s(verb), "VBD": past, "VBN": past, "VBG": verb.removesuffix("e") + "ing"}.get(tag, verb),
    )


@_remembered
def verb_of(word: str, tag: str) -> str | None:
    """The verb of which the word is this form."""
    if is_known(word):
        return next((verb for verb in lemmas(word).get("VERB", ()) if word in inflected(verb, tag)), None)
    if not word.isalpha():
        return None
    if tag == "VB":
        return None if word.endswith(("ed", "ing")) or looks_plural(word) else word
    if tag == "VBZ":
        return without_s(word) if re.search(r"[^su]s$", word) else None
    ending = "ing" if tag == "VBG" else "ed"
    if not word.endswith(ending) or len(word) <= 5:
        return None
    return re.sub(r"(?<=at|is|iz)$", "e", word.removesuffix(ending))


def is_participle(word: str) -> bool:
    """Whether it is a past participle that differs from the plain verb, as "sold" does and "cut" does not."""
    return verb_of(word, "VBN") not in (None, word)


def is_surely_verb(word: str) -> bool:
    parts = lemmas(word)
    return "VERB" in parts and (len(parts) == 1 or not COMMON_VERBS.isdisjoint(parts["VERB"]))


def with_article(words: tuple[str, ...]) -> tuple[str, ...]:
    vowel = re.match(r"(?!uni[^nm]|us[eu]|eu|one)[aeiou]|hour|hono|hone|heir", words[0])
    return ("an" if vowel else "a", *words)
