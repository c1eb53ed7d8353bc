"""Lists joined by "and", "or" and "nor", cut only where their grouping is certain."""

import re
from collections.abc import Callable, Sequence
from itertools import combinations
from typing import NamedTuple

from entailment.formal.formula import And, Formula, Not, Or, denial
from entailment.formal.structure import all_of
from reward_servers.logic.english.lexicon import lemmas
from reward_servers.logic.english.scope import Scope
from reward_servers.logic.english.symbols import Unread, Words
from reward_servers.logic.english.vocabulary import (
    DETERMINERS,
    FRAME_WORDS,
    FRAMES,
    GRAMMAR,
    PREPOSITIONS,
    PRONOUNS,
    RELATIVES,
    SUBORDINATORS,
)
from reward_servers.logic.words import word_set

_JOINTS = {"and": "and", "but": "and", "or": "or", "nor": "nor"}
_MARKERS = {"both": "and", "either": "or", "neither": "nor"}
_CONDITIONAL = word_set("once provided assuming supposing until while where wherever")
_CONDITION = re.compile(r"\b(?:as soon as|in case|in the (?:event|case) of|subject to)\b")
_EVERYDAY = word_set(
    "write read hear lie learn report state appear feel fear know ask tell claim mean maintain testify"
)
"""Frames that more often take a plain object than a statement."""


class Coordination(NamedTuple):
    joint: str
    """One of and, or, nor, either (which may or may not exclude both) and xor."""
    parts: list[Words]

    def of(self, formulas: Sequence[Formula], scope: Scope) -> Formula:
        if self.joint == "and":
            return all_of(formulas)
        if self.joint == "nor":
            return all_of(map(denial, formulas))
        if self.joint == "xor" or (self.joint == "either" and scope.is_exclusive):
            return And((Or(tuple(formulas)), *(Not(And(pair)) for pair in combinations(formulas, 2))))
        return Or(tuple(formulas))


def coordination(words: Words, divides: Callable[[Words, Words], bool]) -> Coordination | None:
    """`divides` says whether a joint stands between two members, given the words on either side of it."""
    if reports(words):
        return None
    whole, ending = words, ""
    for tail, meaning in ((("but", "not", "both"), "xor"), (("or", "both"), "or")):
        if words[-len(tail) :] == tail:
            words, ending = trimmed(words[: -len(tail)]), meaning
    marker = words[0] if words and words[0] in _MARKERS else ""
    start, parts, joints = int(bool(marker)), [], []
    for at in range(start + 1, len(words) - 1):
        if words[at] not in _JOINTS and (words[at] != "," or words[at + 1] in _JOINTS):
            continue
        left = trimmed(words[start:at])
        is_inner = any(word in _MARKERS for word in left) and not any(word in _JOINTS for word in left)
        if left and not is_inner and divides(left, words[at + 1 :]):
            parts.append(left)
            joints.append(_JOINTS.get(words[at], ","))
            start = at + 1
    if not joints or joints[-1] == ",":
        return None
    if _may_qualify_list(words[start:]) or any(map(_holds_two_clauses, (*parts, words[start:]))):
        return None
    if joints[-1] != "and" and _may_share_phrase(parts[0], words[start:]):
        return None
    kinds = set(joints) - {","}
    if len(kinds) > 1 or (marker and kinds != {_MARKERS[marker]}) or (kinds == {"nor"} and not marker):
        raise Unread
    joint = kinds.pop()
    if ending and joint != "or":
        return Coordination(joint, [*parts, whole[start:]])
    return Coordination(ending or ("either" if marker == "either" else joint), [*parts, words[start:]])


def _may_qualify_list(last: Words) -> bool:
    """Whether the last member ends in words that may bear on all: "in case of fire", ", Ann claims"."""
    if "," in last and _JOINTS.keys().isdisjoint(last):
        return True
    return not _CONDITIONAL.isdisjoint(last) or bool(_CONDITION.search(" ".join(last)))


def _may_share_phrase(first: Words, last: Words) -> bool:
    """Whether both members may take the last one's phrase, as in "a friend or relative of Bob"."""
    is_bare = len(first) == 1 + (first[0] in DETERMINERS) and last[0] not in GRAMMAR
    return is_bare and not PREPOSITIONS.isdisjoint(last)


def _holds_two_clauses(member: Words) -> bool:
    """As "Ann is sure Bob is rich" does, with no word to show where the inner clause ends."""
    is_marked = any(word in RELATIVES | SUBORDINATORS | {"whoever", "whatever", *_JOINTS} for word in member)
    return not is_marked and sum(word in ("is", "are", "was", "were") for word in member) > 1


def trimmed(words: Words) -> Words:
    """Without a comma at either end."""
    return words[words[:1] == (",",) : len(words) - (words[-1:] == (",",))]


def reports(words: Words) -> bool:
    """Whether the words may hold a statement that is only said, believed or supposed."""
    for at, word in enumerate(words):
        if word in FRAME_WORDS:
            return True
        verbs = FRAMES.intersection(lemmas(word).get("VERB", ()))
        before, after = words[at - 1] if at else "", words[at + 1 : at + 2]
        if verbs and after in (("that",), (":",), ("if",)):
            return True
        is_verb = verbs and before not in DETERMINERS and before not in PREPOSITIONS - {"to"}
        if is_verb and (verbs - _EVERYDAY or PRONOUNS.intersection(after) or _holds_clause(words[at + 1 :])):
            return True
        if word == "that" and after and (after[0] in DETERMINERS or after[0] in PRONOUNS or after[0] == "if"):
            return True
    return False


def _holds_clause(words: Words) -> bool:
    """Whether an auxiliary comes before the next joint, as it does in "knows Ann is ill and ..."."""
    for at, word in enumerate(words):
        if word in _JOINTS or word in (",", "then", "if"):
            return False
        if word in ("is", "are", "was", "were", "will", "can", "has") and at:
            return True
    return False
