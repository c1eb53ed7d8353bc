"""Conditions that are named as such: "being a square is sufficient for ...", "to vote, one must ..."."""

import re

from entailment.formal.formula import And, ForAll, Formula, Implies, denial
from entailment.formal.structure import all_of
from reward_servers.logic.english import nouns, verb_phrases
from reward_servers.logic.english.coordination import trimmed
from reward_servers.logic.english.lexicon import inflected, is_surely_verb, verb_of
from reward_servers.logic.english.scope import Referent, Scope
from reward_servers.logic.english.symbols import Unread, Words

_JOINTS = {
    re.compile(pattern): link
    for pattern, link in (
        (r"(?:is )?(?:both )?(?:a )?necessary and sufficient (?:condition )?(?:for|to)", "iff"),
        (r"(?:is (?:a )?(?:sufficient|enough)(?: condition)?|suffices) (?:for|to)", "if"),
        (r"guarantees|implies|entails|ensures|means|requires", "if"),
        (r"is (?:a )?(?:necessary|required|prerequisite|requirement)(?: condition)? (?:for|to)", "only if"),
        (r", it is necessary to", "if"),
        (r", it (?:is sufficient|is enough|suffices) to", "only if"),
    )
}
_ANYONE = ("one", "you", "someone", "somebody", "something")


def linked(link: str, given: Formula, claimed: Formula, restrictions: list[Formula]) -> Formula:
    """That `claimed` holds if, only if, unless, or if and only if `given` does."""

    def implies(condition: Formula, consequence: Formula) -> Formula:
        return Implies(all_of([*restrictions, condition]), consequence)

    if link == "iff":
        return And((implies(given, claimed), implies(claimed, given)))
    if link == "only if":
        return implies(claimed, given)
    return implies(denial(given) if link == "unless" else given, claimed)


def condition_named(words: Words, scope: Scope) -> Formula | None:
    words = words[2:] if words[:3] == ("in", "order", "to") else words
    if not (words[0] in ("to", "not") or (words[0].endswith("ing") and verb_of(words[0], "VBG"))):
        return None
    if words[0] == "to" and "," in words and "must" in words[words.index(",") + 2 :]:
        return _requirement(words, scope)
    for at in range(1, len(words) - 1):
        for end in range(min(len(words) - 1, at + 8), at, -1):
            joint = " ".join(words[at:end])
            if link := next((link for pattern, link in _JOINTS.items() if pattern.fullmatch(joint)), None):
                return _rule(link, words[:at], words[end - (words[end - 1] == "to") :], (), scope)
    return None


def _requirement(words: Words, scope: Scope) -> Formula:
    """As in "to be eligible, an applicant must be a resident"."""
    comma = words.index(",")
    must = words.index("must", comma)
    subject, needed = words[comma + 1 : must], words[must + 1 :]
    is_anyone = len(subject) == 1 and subject[0] in _ANYONE
    if not needed or not (is_anyone or subject[:1] in (("a",), ("an",))):
        raise Unread
    needed = ("not", "to", *needed[1:]) if needed[0] == "not" else ("to", *needed)
    return _rule("if", words[:comma], needed, subject[1:], scope)


def _rule(link: str, first: Words, second: Words, noun: Words, scope: Scope) -> Formula:
    variable = scope.variable()
    restrictions = [nouns.description(noun, variable, scope, is_subject=True)] if noun else []
    outer, scope.referents = scope.referents, [*scope.referents, Referent(variable)]
    given, claimed = (
        verb_phrases.verb_phrase(_as_finite(side), variable, scope, False) for side in (first, second)
    )
    scope.referents = outer
    return ForAll(variable, linked(link, given, claimed, restrictions))


def _as_finite(words: Words) -> Words:
    """The phrases "being red" and "to be red" as "is red"."""
    negated = words[0] == "not"
    words = trimmed(words[negated:])
    if words[:1] == ("to",) and len(words) > 1:
        lemma, rest = verb_of(words[1], "VB") or verb_of(words[1], "VBG"), words[2:]
    else:
        lemma, rest = verb_of(words[0], "VBG") if words else None, words[1:]
    if lemma is None:
        raise Unread
    if lemma == "be":
        return ("is", *(("not",) if negated else ()), *rest)
    if not negated and not {"and", "or"}.isdisjoint(rest) and any(map(is_surely_verb, rest)):
        raise Unread  # A second verb would stay uninflected, and be taken for an object.
    return ("does", "not", lemma, *rest) if negated else (inflected(lemma, "VBZ")[0], *rest)
