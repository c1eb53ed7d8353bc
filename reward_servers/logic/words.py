"""English as the prover sees it: lower-case tokens, and the closed classes of words."""

import re
import unicodedata

from entailment.negations import NEAR_NEGATIONS, NEGATIONS


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


ARTICLES = word_set("a an the")
CONNECTIVES = word_set("and or nor but")
RELATIVES = word_set("that which who whom whose where")
SUBORDINATORS = word_set("if when whenever while because unless although since until before after as")
PREPOSITIONS = word_set(
    "about above across against along among around at behind below beside between by during for from in "
    "inside into near of on onto outside over than through to toward towards under upon with within without"
)
AUXILIARIES = word_set(
    "am is are was were be been being do does did has have had can could will would shall should may might "
    "must"
)
QUANTIFIERS = word_set(
    "all every each some any several many much most more few fewer less least both only exactly everyone "
    "everybody everything someone somebody something anyone anybody anything always sometimes"
)
OPERATORS = NEGATIONS | NEAR_NEGATIONS | QUANTIFIERS
"""Words that set the polarity of others."""
PHRASE_OPENERS = CONNECTIVES | RELATIVES | SUBORDINATORS | PREPOSITIONS
FUNCTION_WORDS = ARTICLES | PHRASE_OPENERS | AUXILIARIES | OPERATORS
PUNCTUATION = frozenset(",.;:!?\"'`()[]-–—“”…")

_CONTRACTIONS = [
    (re.compile(pattern), full)
    for pattern, full in (
        (r"\b(?:ca ?n't|cannot)\b", "can not"),
        (r"\bwo ?n't\b", "will not"),
        (r"n't\b", " not"),
        (r"(?<=\w) ?'m\b", " am"),
        (r"(?<=\w) ?'re\b", " are"),
        (r"(?<=\w) ?'ve\b", " have"),
        (r"(?<=\w) ?'ll\b", " will"),
        (r"(?<=\w) ?'d\b", " would"),
        (r"\b(it|he|she|that|there|who|what) ?'s\b", r"\1 is"),
        (r"(?<=\w) ?(?:>=|≥) ?(?=[\w-])", " is at least "),  # the classifiers know words, not signs
        (r"(?<=\w) ?(?:<=|≤) ?(?=[\w-])", " is at most "),
        (r"(?<=\w) ?(?:!=|≠) ?(?=[\w-])", " is not "),
        (r"(?<=\w) > |(?<=\d)>(?=[\d-])", " is more than "),
        (r"(?<=\w) < |(?<=\d)<(?=[\d-])", " is less than "),
    )
]
_TOKEN = re.compile(
    r"(?:(?<!\w)-)?\d+(?:[.,]\d+)*(?![\w-])|\b[a-z]{1,2}(?:\+\+?|#)(?![\w+])|\w+(?:-\w+)*|'s\b|\S"
)
_AGREEING = {"an": "a", "are": "is", "am": "is", "were": "was", "has": "have", "does": "do", "goes": "go"}
_NOT_PLURAL = FUNCTION_WORDS | word_set("news this its his thus")


def tokens(text: str) -> list[str]:
    """Words and punctuation, with contractions written out."""
    text = unicodedata.normalize("NFC", text).lower().replace("’", "'").replace("‘", "'")
    for pattern, full in _CONTRACTIONS:
        text = pattern.sub(full, text)
    return _TOKEN.findall(text)


def words(text: str) -> list[str]:
    return [token for token in tokens(text) if token not in PUNCTUATION]


def base_form(word: str) -> str:
    """Equal for words that differ only in agreement. A stemmer would equate universe and university."""
    if word in _AGREEING or word in _NOT_PLURAL or len(word) < 4:
        return _AGREEING.get(word, word)
    return re.sub(r"(?:(?<=ss)|(?<=[cs]h)|(?<=x))es?$|(?<![su])s$", "", re.sub(r"ies?$", "y", word))
