"""One subject with its verb phrase, and the quantifier that joins them."""

from entailment.formal.formula import Exists, ForAll, Formula, Implies, Not, Or, denial
from entailment.formal.structure import all_of
from reward_servers.logic.english import nouns, verb_phrases
from reward_servers.logic.english.coordination import coordination, trimmed
from reward_servers.logic.english.indefinites import force_of
from reward_servers.logic.english.lexicon import (
    UNCOUNTED,
    is_adjective,
    is_known,
    verb_of,
)
from reward_servers.logic.english.opacity import opaque
from reward_servers.logic.english.scope import Referent, Scope
from reward_servers.logic.english.symbols import Name, Range, Unread, Words
from reward_servers.logic.english.verbs import is_plural_subject, main_verb, verb_group
from reward_servers.logic.english.vocabulary import (
    COLLECTIVE,
    DISTRIBUTIVE,
    GRAMMAR,
    INDIVIDUAL,
    PEOPLE,
    PERSONS,
    PREPOSITIONS,
    PRIVATIVE,
    RELATIVES,
    SUBJECT_PRONOUNS,
    THINGS,
    WEATHER,
)
from reward_servers.logic.words import ARTICLES, word_set

_QUANTIFIERS = {
    word: quantifier
    for quantifier, words in {
        "every": "every each all everyone everybody everything whoever whatever those",
        "any": "any anyone anybody anything",
        "some": "some someone somebody something",
        "no": "no nobody nothing",
        "a": "a an",
    }.items()
    for word in words.split()
}
_POINTING = word_set("here there this these i me we us you my our your today now")
_PLURAL_VERBS = word_set("are were have do")


def simple_clause(words: Words, scope: Scope) -> Formula:
    if words[:1] == ("there",):
        return _existence(words[1:], scope)
    if (at := main_verb(words, scope.plurals)) is None:
        raise Unread
    subject, said = trimmed(words[:at]), words[at:]
    if not subject:
        raise Unread
    if measured := _measure_of(subject, said):
        subject, said = measured
    listed = None if RELATIVES & set(subject) else coordination(subject, _divides_subjects)
    if listed is None:
        return _predication(subject, said, scope)
    verb = verb_group(said).verb
    are_kinds = all(part[-1] in scope.plurals for part in listed.parts)
    is_shared = subject[0] == "both" or verb.modal in ("may", "must") or verb.lemma in INDIVIDUAL | {"be"}
    is_shared |= are_kinds and (verb.lemma in DISTRIBUTIVE or bool(verb.modal))
    is_joint = not COLLECTIVE.isdisjoint(said) or any(isinstance(word, Range) for word in said)
    is_one = said[0] in ("is", "was", "has") or (verb.lemma == "be" and not ARTICLES.isdisjoint(said[1:2]))
    if not scope.plurals.isdisjoint(listed.parts[-1][:-1]):
        raise Unread  # In "doctors and nurses working nights", the last words may describe both.
    if listed.joint == "and" and (not is_shared or is_joint or is_one):
        raise Unread
    if listed.joint in ("or", "either") and not all(nouns.named(part, scope) for part in listed.parts):
        raise Unread  # "Cats or dogs may enter" admits both.
    if listed.joint == "nor" and not all(nouns.named(part, scope) for part in listed.parts):
        return all_of(_quantified("no", _noun(part), said, scope, None) for part in listed.parts)
    return listed.of([_predication(part, said, scope, is_listed=True) for part in listed.parts], scope)


def _divides_subjects(left: Words, right: Words) -> bool:
    plain = all(
        word not in GRAMMAR or word in ("the", "a", "an") for word in left
    ) and PREPOSITIONS.isdisjoint(right)
    shares = len(left) > 1 and left[0] not in GRAMMAR and is_known(left[0])
    return plain and not shares and not (is_known(left[-1]) and is_adjective(left[-1]) and len(right) > 1)


def _measure_of(subject: Words, said: Words) -> tuple[Words, Words] | None:
    """Rewords "the weight of the box is 5 kg" as "the box has a weight of 5 kg"."""
    if len(said) != 2 or said[0] not in ("is", "was") or not isinstance(said[1], Range) or said[1].is_time:
        return None
    if "'s" in subject:
        owner, quantity = subject[: subject.index("'s")], subject[subject.index("'s") + 1 :]
    elif subject[0] == "the" and "of" in subject:
        quantity, owner = subject[1 : subject.index("of")], subject[subject.index("of") + 1 :]
    elif subject[0] in ("its", "their", "his", "her"):
        owner, quantity = ("it" if subject[0] == "its" else "they",), subject[1:]
    else:
        return None
    if not owner or not quantity or quantity[-1] in ("number", "sum", "total", "average"):
        return None
    return owner, ("has" if said[0] == "is" else "had", "a", *quantity, "of", said[1])


def _predication(subject: Words, said: Words, scope: Scope, is_listed: bool = False) -> Formula:
    plural = None if is_listed else is_plural_subject(subject, scope.plurals)
    if subject[0] == "not" and _QUANTIFIERS.get(subject[1] if subject[1:] else "") == "every":
        return Not(_quantified("every", _noun(subject[1:]), said, scope, None))
    if subject[0] == "only" and len(subject) > 1:
        return _only(subject[1:], said, scope)
    if len(subject) == 1 and subject[0] in SUBJECT_PRONOUNS:
        is_weather = subject[0] == "it" and not WEATHER.isdisjoint(said) and PREPOSITIONS.isdisjoint(said)
        is_free = subject[0] in ("i", "you", "we") or is_weather
        term = (None if is_free else scope.antecedent(subject[0])) or Name(subject, subject, bool(plural))
        if isinstance(term, Name) and term.surface != subject and len(scope.referents) > 1:
            scope.is_loose = True
        return verb_phrases.verb_phrase(said, term, scope, plural)
    # "Even experts err" may speak of all experts, and "something hard protects" of all that is hard.
    scope.is_loose |= subject[0] == "even" or (subject[0] == "something" and len(subject) == 2)
    if subject[:2] == ("all", "that") and "not" in said:
        raise Unread  # "All that glitters is not gold" says only that not all of it is.
    if subject[0] in ("someone", "somebody", "something") and not RELATIVES.isdisjoint(subject[1:2]):
        if not _POINTING.isdisjoint((*subject, *said)):
            raise Unread  # "Someone who lives here is a thief" is no rule, as "someone who steals is" is.
        return _quantified("a", _noun(subject), said, scope, plural)
    if subject[0] in _QUANTIFIERS and (len(subject) > 1 or subject[0] in PERSONS | THINGS):
        return _quantified(_QUANTIFIERS[subject[0]], _noun(subject), said, scope, plural)
    if subject[-1] in scope.wholes and GRAMMAR.isdisjoint(subject) and PRIVATIVE.isdisjoint(subject):
        return verb_phrases.verb_phrase(said, Name(subject, subject, plural=True), scope, True)
    if len(subject) == 1 and subject[0].isdigit():
        scope.is_loose = True  # Arithmetic tells more of a number than the step does.
        return verb_phrases.verb_phrase(said, Name(subject, subject), scope, False)
    is_kind = (
        subject[-1] in UNCOUNTED and subject[0] != "the" and said[0] != "is" and not verb_of(said[0], "VBZ")
    )
    if not is_kind and (named := nouns.named(subject, scope)):
        if isinstance(named, Name):
            if said[0] in _PLURAL_VERBS and not (named.plural or is_listed or subject[0] == "the"):
                return _quantified("bare", subject, said, scope, True)
            scope.referents.append(Referent(named, is_person=None))
        return verb_phrases.verb_phrase(said, named, scope, plural)
    if "," in subject and subject[subject.index(",") + 1] in ("who", "which"):
        at = subject.index(",")
        return all_of(_predication(subject[:at], each, scope) for each in (subject[at + 2 :], said))
    end = nouns.head_end(subject, scope)
    if not end or not (is_kind or subject[end - 1] in scope.plurals or subject[end - 1] in UNCOUNTED):
        raise Unread
    return _quantified("bare", subject, said, scope, True)


def _noun(subject: Words) -> Words:
    """The subject without its quantifier. "Whoever sings" is any thing that sings."""
    first, rest = subject[0], subject[1:]
    if first in ("whoever", "whatever"):
        return ("thing", "that", *rest)
    if first in PERSONS | THINGS or (first in ("those", "all") and rest and rest[0] in RELATIVES):
        if len(rest) == 1 and rest[0] not in GRAMMAR and not isinstance(rest[0], Range):
            return (*rest, "thing")
        return ("someone",) if first in PERSONS and not rest else ("thing", *rest)
    if first == "all" and rest[:1] == ("those",):
        return _noun(rest)
    if first == "those":
        raise Unread
    return rest[1:] if first == "all" and rest[:1] == ("the",) else rest if first in _QUANTIFIERS else subject


def _quantified(quantifier: str, noun: Words, said: Words, scope: Scope, plural: bool | None) -> Formula:
    variable, bound = scope.variable(), scope.bound
    joins_rule = bound is not None and quantifier in scope.binding
    is_person = noun[:1] in (("person",), ("people",), ("someone",)) or "who" in noun[:3]
    head = " ".join(scope.key(noun[: nouns.head_end(noun, scope)][-1:]))
    referent = Referent(variable, head, is_person or head in PEOPLE or None)
    outer = scope.referents if not joins_rule else None
    scope.referents = [*scope.referents, referent]
    if noun == ("someone",):
        noun = ("thing",) if joins_rule or "both" in said or quantifier == "some" else ("person",)
    scope.is_restricting = True
    restriction = nouns.description(noun, variable, scope, is_subject=True)
    scope.is_restricting = False
    if joins_rule and bound is not None:
        referent.restriction = restriction
        bound.append(referent)
        return verb_phrases.verb_phrase(said, variable, scope, plural)
    if quantifier == "no" and said[0] == "must":
        raise Unread  # "No guest must pay" may forbid it, or only not demand it.
    if quantifier in ("a", "bare"):
        scope.is_loose |= scope.is_hypothetical  # "If crystals form" does not ask that all of them do.
        quantifier = force_of(quantifier, noun, said, scope, plural)
        scope.is_loose |= quantifier != "every"
    scope.bound = None
    holds = verb_phrases.verb_phrase(said, variable, scope, plural)
    scope.bound, scope.referents = bound, outer or []
    some = Exists(variable, all_of([restriction, holds]))
    if quantifier == "unclear":  # It gives "some" either way, but only the same words give it.
        return all_of([some, opaque(("a", *noun, *said))])
    if quantifier == "some":
        return some
    return ForAll(variable, Implies(restriction, denial(holds) if quantifier == "no" else holds))


def _only(subject: Words, said: Words, scope: Scope) -> Formula:
    """If only members vote, then whoever votes is a member."""
    if nouns.named(subject, scope) or subject[0] in ("some", "no", "nobody", "nothing", "the"):
        raise Unread
    variable = scope.variable()
    scope.referents = [*scope.referents, Referent(variable)]
    noun = _noun(subject)
    listed = None if RELATIVES & set(noun) else coordination(noun, _divides_subjects)
    scope.is_restricting = True
    kinds = [
        nouns.description(part, variable, scope, is_subject=True)
        for part in (listed.parts if listed else [noun])
    ]
    holds = verb_phrases.verb_phrase(said, variable, scope, None)
    scope.referents = [each for each in scope.referents if each.term != variable]
    scope.is_restricting = False
    return ForAll(variable, Implies(holds, Or(tuple(kinds)) if listed else kinds[0]))


def _existence(words: Words, scope: Scope) -> Formula:
    """What follows "there": "is a bird that sings", "are no red crows"."""
    if len(words) < 3 or words[0] not in ("is", "are", "exists", "exist"):
        raise Unread
    negated, phrase = words[1] == "not", words[1 + (words[1] == "not") :]
    if phrase[:1] == ("at least one",):
        phrase = ("a", *phrase[1:])
    quantifier = _QUANTIFIERS.get(phrase[0], "some")
    if quantifier == "every":
        raise Unread
    variable = scope.variable()
    some = Exists(variable, nouns.description(_noun(phrase), variable, scope, is_subject=True))
    return Not(some) if negated != (quantifier == "no") else some
