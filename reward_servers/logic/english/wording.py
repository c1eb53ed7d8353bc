"""English written from a step's own words: simple statements, and denials."""

import re
from collections.abc import Sequence

from entailment.formal.formula import ForAll, Implies, Not, denial
from reward_servers.logic.english.lexicon import inflected, is_known
from reward_servers.logic.english.normalise import LONGEST, plain_words
from reward_servers.logic.english.plurals import plurals
from reward_servers.logic.english.reading import read
from reward_servers.logic.english.symbols import Unread, Verb, Words
from reward_servers.logic.english.verbs import is_plural_subject, main_verb, verb_group
from reward_servers.logic.english.vocabulary import GIVEN_NAMES, GRAMMAR
from reward_servers.logic.words import tokens

_OPPOSITES = {
    "some": "no", "no": "some", "someone": "nobody", "somebody": "nobody", "nobody": "somebody",
    "something": "nothing", "nothing": "something",
}  # fmt: skip
_WITH_SIGN = re.compile(r"(?<!\S)(?=\S*(?:[^\w\s.,;:!?()'’-]|\b[oO]['’]))\S*[^\s.,;:!?]")
_COMPARISON = re.compile(r"(?<= )(?:[<>!]=|[<>≤≥≠])(?= )")
_UNIVERSALS = ("every", "all", "everyone", "everybody", "everything")


def conjugated(verb: Verb, plural: bool, negated: bool) -> Words:
    denying = ("not",) if negated else ()
    if verb.modal == "must" and negated:
        return ("need", "not", verb.lemma)
    if verb.modal or verb.tense == "will":
        return (*(verb.modal or "will").split(), *denying, verb.lemma)
    if verb.tense in ("has", "had"):
        return (
            "have" if plural and verb.tense == "has" else verb.tense,
            *denying,
            inflected(verb.lemma, "VBN")[0],
        )
    if verb.lemma == "be":
        return ((("is", "are"), ("was", "were"))[bool(verb.tense)][plural], *denying)
    if negated:
        return (verb.tense or ("do" if plural else "does"), "not", verb.lemma)
    return inflected(verb.lemma, "VBD" if verb.tense else "VB" if plural else "VBZ")[:1]


class Style:
    """Capitals and signs as in the sources, and the first letter and the final stop as in the model."""

    def __init__(self, sources: Sequence[str], model: str) -> None:
        self._spellings = {"A": "a"} if model.islower() else {"i": "I"}
        for source in (*sources, model):
            for at, word in enumerate(re.findall(r"\w+(?:-\w+)*", source)):
                lower = word.lower()
                is_name = lower in GIVEN_NAMES or not (is_known(lower) or lower.endswith("s"))
                if word != lower and lower not in GRAMMAR and (at or is_name):
                    self._spellings[lower] = word
        self._signs = _spelled_with_signs(" ".join((*sources, model)))
        self._is_capitalised = model.lstrip()[:1].isupper()
        self._stop = "." if model.rstrip().endswith(".") else ""

    def written(self, words: Words) -> str:
        text = "".join(f" {word if word == 'A' else word.lower()}" for word in " ".join(words).split()) + " "
        for read_as, typed in self._signs:
            text = text.replace(f" {read_as} ", f" {typed} ")
        text = " ".join(self._spellings.get(word, word) for word in text.split())
        text = re.sub(r" (?=[,;:%)]|'s\b)|(?<=[($€£]) |(?<=\d:) (?=\d)", "", text.replace(" : ", ":"))
        text = text.replace("can not ", "cannot ")
        return (text[:1].upper() + text[1:] if self._is_capitalised else text) + self._stop


def _spelled_with_signs(text: str) -> list[tuple[str, str]]:
    """What `tokens` makes of "km/h" or of "<", and how it was typed. The longest come first."""
    typed = {" ".join(tokens(piece)): piece for piece in _WITH_SIGN.findall(text)}
    typed |= {" ".join(tokens(f"1 {sign} 2")[1:-1]): sign for sign in _COMPARISON.findall(text)}
    changed = (pair for pair in typed.items() if pair[0] not in text.lower())
    return sorted(changed, key=lambda pair: -len(pair[0]))


def denial_of(sentence: str) -> str:
    """The sentence's negation. A generic one is denied of the kind: "birds do not swim"."""
    words, style = plain_words(sentence), Style((), sentence)
    if len(words) <= LONGEST:
        for candidate in _denials(words):
            text = style.written(candidate)
            if _denies(text, sentence):
                return text
    return outright_denial(sentence)


def outright_denial(sentence: str) -> str:
    text = sentence.strip()
    first = text.split(maxsplit=1)[0].lower() if text else ""
    is_common = (is_known(first) and first not in GIVEN_NAMES and first != "i") and text[1:2] == text[
        1:2
    ].lower()
    opening = "It is not true that" if text[:1].isupper() else "it is not true that"
    return f"{opening} {text[:1].lower() + text[1:] if is_common else text}"


def _denials(words: Words) -> list[Words]:
    if len(words) < 2:
        return []
    candidates = [
        words[size:] for size in (4, 5, 6) if words[0] == "it" and words[size - 1 : size] == ("that",)
    ]
    if words[0] in _OPPOSITES:
        return [(_OPPOSITES[words[0]], *words[1:])]
    if words[0] in (*_UNIVERSALS, "each", "any"):
        return [("not", words[0] if words[0] in _UNIVERSALS else "every", *words[1:])]
    if words[0] == "not":
        return [words[1:]]
    plural = plurals([words])
    if (at := main_verb(words, plural)) is None:
        return candidates
    many = words[at] in ("are", "were", "have", "do") or bool(is_plural_subject(words[:at], plural))
    try:
        verb, negated, adverbs, rest = verb_group(words[at:], many)
    except Unread:
        return candidates
    if rest[:1] == ("no",) and not negated:
        candidates.append((*words[: -len(rest)], *(() if rest[-1] in plural else ("a",)), *rest[1:]))
    if not adverbs:
        candidates.append((*words[:at], *conjugated(verb, many, not negated), *rest))
    return candidates


def _denies(candidate: str, sentence: str) -> bool:
    new, old = (reading.formula for reading in read([candidate, sentence]))
    if new == denial(old):
        return True
    first = plain_words(sentence)[0]
    if first in _OPPOSITES:  # The two differ in their first word alone, so it is enough that both were read.
        return not any(isinstance(each, Not) or not hasattr(each, "variable") for each in (new, old))
    match new, old:
        case ForAll(_, Implies(kind, said)), ForAll(_, Implies(same_kind, opposite)):
            return kind == same_kind and said == denial(opposite)
    return False
