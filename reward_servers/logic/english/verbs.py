"""Finding a clause's main verb, and reading its auxiliaries."""

from functools import lru_cache
from typing import NamedTuple

from reward_servers.logic.english.lexicon import (
    UNCOUNTED,
    is_adjective,
    is_adverb,
    is_known,
    is_noun,
    is_participle,
    is_surely_verb,
    lemmas,
    verb_of,
)
from reward_servers.logic.english.symbols import Range, Unread, Verb, Words
from reward_servers.logic.english.vocabulary import (
    DETERMINERS,
    FINITE_AUXILIARIES,
    GRAMMAR,
    HEDGES,
    MODALS,
    NEED_NOT,
    PERSONS,
    PREPOSITIONS,
    PRONOUNS,
    RELATIVES,
    THINGS,
    UNWILLED,
)
from reward_servers.logic.words import CONNECTIVES, word_set

ADVERBS = HEDGES | word_set("always never still already just also only ever")
_NEVER_BEFORE_MAIN = (DETERMINERS - {"her"}) | PREPOSITIONS | CONNECTIVES | RELATIVES | FINITE_AUXILIARIES
_NEVER_BEFORE_MAIN |= word_set("not 's be been being whoever whatever either neither both")
_RATHER_PAST = word_set("fell found saw")
_SURE = 5


class VerbGroup(NamedTuple):
    verb: Verb
    negated: bool
    adverbs: Words
    rest: Words


def verb_group(words: Words, plural: bool | None = None) -> VerbGroup:
    """The verb that opens these words, with its tense, modal and negation."""
    rest, negated = list(words), False
    adverbs: list[str] = []

    def take() -> str:
        nonlocal negated
        while rest and (rest[0] in ADVERBS or (rest[0] == "not" and not negated and not adverbs)):
            if (word := rest.pop(0)) == "not":
                negated = True
            elif word != "also":
                adverbs.append(word)
        return rest.pop(0) if rest else ""

    def following() -> str:
        return next((word for word in rest if word not in ADVERBS and word != "not"), "")

    first = take()
    if first in ("am", "is", "are", "was", "were"):
        verb = Verb("be", "did" if first in ("was", "were") else "")
    elif first in MODALS or (first in ("do", "does", "did") and rest[:1] == ["not"]):
        lemma = take()
        if (lemma in GRAMMAR or not lemma.isalpha()) and lemma not in ("be", "have", "do"):
            raise Unread  # The verb is missing, or left to be understood.
        verb, negated = _with_auxiliary(first, lemma, negated, rest)
    elif first in ("has", "have", "had") and rest and is_participle(following() or "."):
        # In "has webbed feet" it is an adjective, and in "has paid fees" a verb. Both are read alike.
        verb = Verb(verb_of(take(), "VBN") or "be", "had" if first == "had" else "has")
    else:
        verb = _finite(first, plural)
    if verb.lemma == "be" and rest[:1] == ["not"] and not negated:
        negated = bool(rest.pop(0))
    if verb.lemma == "be" and rest[:1] in (["always"], ["never"]):
        adverbs.append(rest.pop(0))
    return VerbGroup(verb, negated, tuple(adverbs), tuple(rest))


def _with_auxiliary(auxiliary: str, lemma: str, negated: bool, rest: list[str]) -> tuple[Verb, bool]:
    """The verb, and whether it is denied. "Must not" denies "may", and "should not" denies nothing."""
    if auxiliary == NEED_NOT:
        return Verb(lemma, modal="must"), not negated
    if auxiliary in ("do", "does", "did", "will"):
        return Verb(lemma, "will" if auxiliary == "will" else "did" if auxiliary == "did" else ""), negated
    if auxiliary == "must" and negated:
        return Verb(lemma, modal="may"), True
    is_state = lemma in UNWILLED or (lemma in ("be", "have") and not (rest and is_participle(rest[0])))
    is_denial = auxiliary in ("can", "could") or (auxiliary == "may" and not is_state)
    if negated and not is_denial:
        return Verb(lemma, modal=f"{auxiliary} not"), False
    return Verb(lemma, modal=auxiliary), negated


def _finite(word: str, plural: bool | None) -> Verb:
    if word and (word not in GRAMMAR or word in FINITE_AUXILIARIES):
        present = verb_of(word, "VBZ") or (verb_of(word, "VB") if plural is not False else None)
        if present and word not in _RATHER_PAST:
            return Verb(present)
        if past := verb_of(word, "VBD"):
            return Verb(past, "did")
    raise Unread


@lru_cache(maxsize=1 << 14)
def main_verb(words: Words, plurals: frozenset[str]) -> int | None:
    """Where the verb phrase begins, after a subject that may hold a relative clause."""
    scores = {at: _likelihood(words, at, plurals) for at in range(1, len(words))}
    sure = [at for at, score in scores.items() if score >= _SURE]
    # In "items bought online are exempt", the first verb only describes the subject.
    if len(sure) > 1 and verb_of(words[sure[0]], "VBN") and not verb_of(words[sure[0]], "VB"):
        between = words[sure[0] : sure[1]]
        if words[sure[0]] != "had" and all(
            word not in GRAMMAR or word in PREPOSITIONS | DETERMINERS for word in between
        ):
            sure = sure[1:]
    before = {at: score for at, score in scores.items() if score and (not sure or at < sure[0])}
    if sure and not (before and _is_subordinate(words[min(before) : sure[0]])):
        at = sure[0]
    elif before:
        at = max(before, key=before.__getitem__)
    else:
        return None
    while at > 1 and words[at - 1] in ADVERBS | {"either", "neither", "both"}:
        at -= 1
    return at


def _is_subordinate(words: Words) -> bool:
    return any(
        word in GRAMMAR and word not in PREPOSITIONS | DETERMINERS | CONNECTIVES for word in words
    ) and (RELATIVES.isdisjoint(words))


def _likelihood(words: Words, at: int, plurals: frozenset[str]) -> int:
    word, after = words[at], words[at + 1] if at + 1 < len(words) else ""
    front = [each for each in words[:at] if each not in ADVERBS]
    if not front or isinstance(word, Range):
        return 0
    before = front[-1]
    if before in ("either", "neither", "both") and len(front) > 1:
        before = front[-2]
    if before in _NEVER_BEFORE_MAIN or (before in PRONOUNS and front[-2:-1] in (["before"], ["after"])):
        return 0
    if before == "," and RELATIVES.isdisjoint(words[:at]):
        return 0
    if (
        before == ","
        and sum(each == "," for each in words[:at]) == 1
        and not CONNECTIVES.isdisjoint(words[at:])
    ):
        return 0
    if word in FINITE_AUXILIARIES:
        return _SURE
    if word in GRAMMAR or after in FINITE_AUXILIARIES - {"have", "do"} or after == "'s":
        return 0
    plural = is_plural_subject(tuple(front), plurals)
    agrees = (plural is not True and verb_of(word, "VBZ")) or (plural is not False and verb_of(word, "VB"))
    if not agrees and not verb_of(word, "VBD"):
        return 0
    if set(lemmas(before)) == {"ADJ"} and is_noun(word) and RELATIVES.isdisjoint(front) and len(front) > 1:
        return 0
    if is_surely_verb(word):
        is_object = len(front) > 1 and front[-2] in RELATIVES and is_noun(word) and after not in DETERMINERS
        return 2 if is_object or (after == "of" and is_noun(word)) else _SURE
    if after == "of" or after in RELATIVES:
        return 0
    if not is_known(word):
        return 1
    opens_object = after in DETERMINERS or after in PRONOUNS or isinstance(after, Range)
    is_object = len(front) > 1 and front[-2] in RELATIVES
    return 4 if opens_object else 1 if is_object or (is_adjective(word) and after) else 3 - is_adverb(before)


def is_plural_subject(words: Words, plurals: frozenset[str]) -> bool | None:
    """None where the words do not show it."""
    if words[0] in PERSONS | THINGS | {"a", "an", "every", "each", "he", "she", "it"}:
        return False
    if words[0] in ("they", "we", "you", "i", "those"):
        return True
    head = words[0]
    for word in words[1:]:
        is_after_noun = head in plurals and not is_noun(word)
        if word in PREPOSITIONS or word in RELATIVES or isinstance(word, Range) or is_after_noun:
            break
        if word in CONNECTIVES:
            return None
        head = word
    return None if head in UNCOUNTED or head in PERSONS | THINGS else head in plurals


def opens_verb_phrase(words: Words, plural: bool | None) -> bool:
    """Whether what follows an "and" is a verb, as in "sings and dances", and no object, as in "and nuts"."""
    words = tuple(word for word in words if word not in ADVERBS)
    if not words or words[0] in GRAMMAR or isinstance(words[0], Range):
        return bool(words) and words[0] in FINITE_AUXILIARIES
    word, after = words[0], words[1] if len(words) > 1 else ""
    agrees = (plural is not True and verb_of(word, "VBZ")) or (plural is not False and verb_of(word, "VB"))
    opens_object = after in DETERMINERS or isinstance(after, Range)
    return bool(agrees or verb_of(word, "VBD")) and (
        is_surely_verb(word) or (opens_object and is_known(word))
    )
