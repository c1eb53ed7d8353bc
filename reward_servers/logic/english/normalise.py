"""From a sentence as typed to the words that the grammar reads."""

import re
from collections.abc import Sequence
from functools import lru_cache

from reward_servers.logic.english.amounts import UNITS, amount_at, is_numeral
from reward_servers.logic.english.dates import time_at
from reward_servers.logic.english.lexicon import (
    is_known,
    is_noun,
    is_surely_verb,
    verb_of,
)
from reward_servers.logic.english.symbols import Words
from reward_servers.logic.english.vocabulary import GRAMMAR, MODALS, NEED_NOT, PREPOSITIONS
from reward_servers.logic.words import tokens, word_set

_BEFORE_TOKENS = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in (
        (r"(?<![a-z])([ap])\s?\.\s?m\b\.?", r"\1m"),
        (r"\b(mr|mrs|ms|dr|prof|st)\s?\.", r"\1 "),
        (rf"(?<=\d)({'|'.join(filter(str.isalpha, UNITS))}|[ap]m)\b", r" \1"),
        (r"(?<!\w)[−–](?=\d)", "-"),
        (r"(?<![\w.])\.(?=\d)", "0."),
        (r"(?<=s)['’](?=\s)", "'s"),
    )
]
_OPENER = re.compile(
    r"^(?:(?:therefore|thus|hence|so(?! (?:long|many|much|few|little|far)\b)|consequently|accordingly"
    r"|moreover|furthermore|besides(?= ,)|also|plus|however|but|and|yet|indeed|finally|in addition(?! to)"
    r"|in conclusion|as a result(?! of)|in consequence(?! of)|in fact|of course|clearly|obviously"
    r"|necessarily|all in all"
    r"|to begin with|to start with|first of all|what is more|all this entails that|it (?:follows|is true"
    r"|is the case) that|(?:we|one) (?:can |may )?conclude(?: that)?|this (?:means|implies|shows) that"
    r"|(?:first|second|third|next|now|then|lastly)(?:ly)?(?= ,)"
    r"|(?:(?:first|second|third|fourth|major|minor) )?(?:premise|conclusion|fact|rule)(?: \d+)? :)"
    r"(?: [,:])? )+"
)
_SAME_MEANING = [
    (re.compile(rf"(?<!\S)(?:{pattern})(?!\S)"), replacement)
    for pattern, replacement in (
        (r"no one|no-one", "nobody"),
        (r"each and every|every single|every one of the|each of the", "every"),
        (r"^(all|some|none) of the", r"\1"),
        (r"^none(?! who| that| of| but)|not a single|^not one(?! of)", "no"),
        (r"^none but|^nobody but|^nobody except|^nothing but", "only"),
        (r"^at least one(?! of)", "some"),
        (r"he or she|she or he", "they"),
        (r"his or her|her or his", "their"),
        (r"per cent", "percent"),
        (r"(is|was|of|to|than|above|below) (?:minus|negative) (\d\S*)", r"\1 -\2"),
        (
            r"(?:if|when) (?:, )?and only (?:if|when)(?: ,)?|exactly (?:if|when)|precisely when",
            "iff",
        ),
        (r"((?:is|are) (?:an? )?\w+) just in case", r"\1 iff"),
        (
            r"provided that|providing that|(?:as|so) long as|on (?:the )?condition that|in the event that",
            "if",
        ),
        (r"whenever|every time(?: that)?|any time(?: that)?|^provided", "if"),
        (r"provided(?= (?:it|they|he|she) )", "if"),
        (r"only when", "only if"),
        (r"except (?:if|when)", "unless"),
        (r"or else", "or"),
        (r"and / or", "or"),
        (r"(is|are|and|then|they|it|he|she|may|can|must|will) also", r"\1"),
        (r"(is|are) (?:therefore|thus|necessarily|in fact(?= [a-z]))", r"\1"),
        (r"(?:, )?(?:too|as well)$", ""),
        (r"(?:is|are) (?:allowed|permitted) to", "may"),
        (r"(?:is|are) not (?:allowed|permitted) to", "may not"),
        (r"(?:is|are) (?:forbidden|prohibited) to", "may not"),
        (r"(?:is|are) not (?:required|obliged) to|(?:does|do) not (?:have|need) to|need not", NEED_NOT),
        (
            r"(?:is|are) (?:required|obliged) to|(?<!not )(?<!will )(?<!may )(?:has|have) to(?! do with)",
            "must",
        ),
        (r"^an? (.*?)(?: ,)? without exception$", r"every \1"),
        (r"(?:, )?without exception(?: ,|$)", ""),
        (r"^it (?:never happens|is never the case) that(?: both)?", "it is not true that"),
        (r"(\d\S* \S+(?: of)? [a-z]+) or more", r"at least \1"),
        (r"(\d\S* \S+(?: of)? [a-z]+) or less", r"at most \1"),
        (r"^it is (not true|not the case|false) both that (.*?) and that", r"it is \1 that \2 and"),
        (r"(is|are) not only (.*?)(?: ,)? but(?: also)?", r"\1 \2 and"),
        (r"and also|and , (?:at|in) the same time ,", "and"),
        (r"(?:is|are) able to", "can"),
        (r"(?:is|are) (?:unable|not able) to", "can not"),
        (r"(over|under|above|below|at least) the age of", r"aged \1"),
        (r"(is|are|was|were|not) (?:located|situated) (?:in|within|inside)", r"\1 in"),
        (r"lies (?:in|within)", "is in"),
        (r"(is|are|not) a part of", r"\1 part of"),
        (r"to the (north|south|east|west|left|right) of", r"\1 of"),
    )
]
_PAIR = re.compile(r"\bone (?:person|thing) .*\banother\b.*\bthe (?:first|second|other)\b")
_MEMBERS = {
    "x": re.compile(r"\b(?:one|the first) (?:person|thing)\b|\bthe first(?: one)?\b"),
    "y": re.compile(r"\b(?:another|the second|the other|that other)(?: person| thing| one)?\b"),
    "z": re.compile(r"\b(?:a|the) third(?: person| thing| one)?\b"),
}
_NEVER_AFTER_ARTICLE = word_set("is are was were has have had does do and or nor then if iff that 's , .")
_LETTERED = word_set(
    "plan option sample machine server node vitamin type class group team room gate block unit item drug "
    "company person patient product model box train car town city point line set"
)
_NUMBERED = word_set("version versions release section clause article chapter paragraph")
"""After these, 3.10 comes after 3.9."""
LONGEST = 80
"""The most words that are analysed. It bounds both the work and the depth of recursion."""


@lru_cache(maxsize=1 << 14)
def plain_words(sentence: str) -> Words:
    """Tokens without the opener and the final stop. An amount or a time is one word."""
    for pattern, replacement in _BEFORE_TOKENS:
        sentence = pattern.sub(replacement, sentence)
    if len(words := tokens(sentence)) > 2 * LONGEST:
        return tuple(words)
    text = _OPENER.sub("", " ".join(words).rstrip(" .!"))
    for pattern, replacement in _SAME_MEANING:
        text = pattern.sub(replacement, text)
    if _PAIR.search(text):  # "If one person knows another, the second knows the first."
        for variable, pattern in _MEMBERS.items():
            text = pattern.sub(variable, text)
    return _with_ranges(_with_nouns_marked(text.split()))


def _with_nouns_marked(words: Sequence[str]) -> Words:
    """A capital keeps the "a" of "plan A", and the "will" of "the will", from being read as grammar."""
    return tuple(
        word.capitalize() if _is_noun_here(before, word, after) else word
        for before, word, after in zip(("", *words), words, (*words[1:], "."), strict=False)
    )


def _is_noun_here(before: str, word: str, after: str) -> bool:
    if word in ("will", "can", "may"):
        return before in ("the", "every") or (not before and after in ("is", "was", "has"))
    if word != "a":
        return False
    if after in _NEVER_AFTER_ARTICLE:
        return True
    if before in _LETTERED:
        is_verb = (
            verb_of(after, "VBZ") or is_surely_verb(after) or (verb_of(after, "VBD") and is_known(after))
        )
        return bool(is_verb) or (after in GRAMMAR and after not in ("few", "most"))
    return bool(before) and is_noun(before) and not is_surely_verb(before) and after in MODALS | PREPOSITIONS


def _with_ranges(words: Words) -> Words:
    if not any(is_numeral(word) or word in ("noon", "midday") for word in words):
        return words
    if not _NUMBERED.isdisjoint(words) and any("." in word for word in words):
        return words
    fused, at = [], 0
    while at < len(words):
        word, at = time_at(words, at) or amount_at(words, at) or (words[at], at + 1)
        fused.append(word)
    return tuple(fused)
