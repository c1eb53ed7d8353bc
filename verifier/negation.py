"""Adding and finding a "not", in any sentence and without reading its structure."""

import re

from entailment.negations import DENIALS
from modeling.lexicon import stems

NEGATION = re.compile(
    rf"\b(?:(?:do|does|did)(?: not|n['’]t)|{'|'.join(DENIALS)}) |(?<=\bcan)(?:not|['’]t)\b|n['’]t\b"
)
AUXILIARY = re.compile(r"\b(?:is|are|was|were|can|will|would|may|must|should|could)\b")
VERB = re.compile(
    r"\b(?:cause|require|contain|provide|use|need|produce|make|allow|help|form|increase|decrease|change"
    r"|become|absorb|reflect|convert|eat|live|occur|mean|move|get|receive|release|affect|impact|conduct"
    r"|have)(s?)\b|\bhas\b"
)


def negated(sentence: str) -> str:
    if NEGATION.search(sentence):
        return NEGATION.sub("", sentence, count=1)
    auxiliary, verb = AUXILIARY.search(sentence), VERB.search(sentence)
    if auxiliary:
        return f"{sentence[: auxiliary.end()]} not{sentence[auxiliary.end() :]}".replace("can not", "cannot")
    if verb:
        plain = "have" if verb[0] == "has" else verb[0].removesuffix("s")
        denial = f"{'do' if verb[1] == '' else 'does'} not {plain}"
        return f"{sentence[: verb.start()]}{denial}{sentence[verb.end() :]}"
    return f"it is not true that {sentence}"


def denies(sentence: str, other: str) -> bool:
    """Whether one is the other with a negation more or less. Both are in lower case."""
    (rest, count), (other_rest, other_count) = NEGATION.subn(" ", sentence), NEGATION.subn(" ", other)
    return count % 2 != other_count % 2 and bool(stems(rest)) and stems(rest) == stems(other_rest)
