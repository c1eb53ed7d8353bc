"""What follows a verb: objects, places, amounts and times."""

from dataclasses import replace

from entailment.formal.formula import (
    Atom,
    Comparison,
    Exists,
    ForAll,
    Formula,
    Implies,
    Measure,
    Not,
    Term,
    Variable,
)
from entailment.formal.structure import all_of, conjuncts
from reward_servers.logic.english import clauses, measures, nouns
from reward_servers.logic.english.amounts import UNITS
from reward_servers.logic.english.coordination import coordination, reports
from reward_servers.logic.english.lexicon import UNCOUNTED, is_adjective, is_negated, is_noun, lemmas, verb_of
from reward_servers.logic.english.scope import Scope
from reward_servers.logic.english.symbols import SLOT, Operator, Predicate, Range, Role, Unread, Verb, Words
from reward_servers.logic.english.verbs import main_verb
from reward_servers.logic.english.vocabulary import (
    DETERMINERS,
    DISTRIBUTIVE,
    EXISTENTIAL,
    GIVEN_NAMES,
    GRAMMAR,
    HEDGES,
    INTENSIONAL,
    OBJECT_PRONOUNS,
    POSSESSIVES,
    PREPOSITIONS,
    PRONOUNS,
    REFLEXIVES,
    RELATIVES,
)
from reward_servers.logic.words import word_set

_ORDER: dict[Words, Operator] = {
    ("no", "later", "than"): "<=",
    ("no", "earlier", "than"): ">=",
    ("on", "or", "before"): "<=",
    ("on", "or", "after"): ">=",
    ("earlier", "than"): "<",
    ("later", "than"): ">",
    ("prior", "to"): "<",
    ("before",): "<",
    ("after",): ">",
}
_HARMLESS = (
    (PREPOSITIONS - {"without", "than"}) | POSSESSIVES | REFLEXIVES | word_set("a an the be been being")
)
_REPEATED = word_set(
    "visit call phone win lose play meet eat drink travel fly go see watch attend run rain crash ring use"
)
"""Whoever visited in May may also have visited in June, so these have no one time."""
_NO_AGENTS = word_set(
    "monday tuesday wednesday thursday friday saturday sunday midnight tomorrow then post mail email phone "
    "hand cheque card cash train bus car air sea mistake accident chance default"
)
"""What is sent by Friday, or by post, is not sent by someone."""
_DIRECT = ((), ("to",), ("with",), ("on",))
_SOME = word_set("some any someone somebody anyone anybody something anything")
_EVERY = word_set("every each all everyone everybody everything")
_NONE = word_set("no nobody nothing")


def complement(verb: Verb, words: Words, subject: Term, scope: Scope) -> Formula:
    """That the verb, with these words after it, holds of the subject."""
    if reports((verb.lemma, *words)) and (verb.lemma not in ("read", "write") or reports(words)):
        return unanalysed(verb, words, subject, scope)
    return (
        _timed(verb, words, subject, scope)
        or measures.measured(verb, words, subject, scope)
        or _compared(verb, words, subject, scope)
        or (_copular if verb.lemma == "be" else _transitive)(verb, words, subject, scope)
    )


def _copular(verb: Verb, words: Words, subject: Term, scope: Scope) -> Formula:
    if not words:
        raise Unread
    if words[0] in ("called", "named", "termed", "considered", "deemed"):
        return unanalysed(verb, words, subject, scope)
    if words[0] in ("a", "an") and len(words) > 1 and words[1] not in ("few", "little", "bit", "lot"):
        return _described(verb, words, words[1:], subject, scope)
    if words[0] in ("someone", "somebody", "something") and len(words) > 2 and words[1] in RELATIVES:
        return nouns.description(("thing", *words[1:]), subject, scope, verb)
    end = nouns.head_end(words, scope)
    if (
        end
        and (words[end - 1] in scope.plurals or words[end - 1] in UNCOUNTED)
        and not verb_of(words[0], "VBG")
    ):
        return _described(verb, words, words, subject, scope)
    if len(words) == 1 and is_negated(words[0]):
        return Not(_copular(verb, (words[0][4:],), subject, scope))
    active = verb_of(words[0], "VBN") if words[1:2] == ("by",) and not verb.modal else None
    is_agent = words[2:3] and words[2] not in _NO_AGENTS
    if active and is_agent and (agent := _object(words[2:], subject, scope)):
        return Atom(Predicate(replace(verb, lemma=active), (SLOT,)), (agent, subject))
    lead = (
        0
        if words[0] in PREPOSITIONS
        else next((at for at, word in enumerate(words) if word in PREPOSITIONS), len(words))
    )
    return relation(verb, words[:lead], words[lead:], subject, scope)


def _described(verb: Verb, words: Words, noun: Words, subject: Term, scope: Scope) -> Formula:
    try:
        return nouns.description(noun, subject, scope, verb)
    except Unread:
        return unanalysed(verb, words, subject, scope)


def _transitive(verb: Verb, words: Words, subject: Term, scope: Scope) -> Formula:
    distributes = verb.lemma in DISTRIBUTIVE and not verb.modal and "but" not in words
    if distributes and (listed := coordination(words, _divides_objects)):
        return listed.of([complement(verb, part, subject, scope) for part in listed.parts], scope)
    return relation(verb, (), words, subject, scope)


def _divides_objects(left: Words, right: Words) -> bool:
    """An adjective or a phrase that may belong to both objects keeps them together."""
    plain = all(word not in GRAMMAR or word in DETERMINERS for word in left) and not is_adjective(left[-1])
    shares = len(left) > 1 and left[0] not in DETERMINERS and right[0] not in DETERMINERS
    shares |= right[0] not in DETERMINERS and (len(right) > 1 or left[0] in ("a", "an"))
    return (
        plain
        and not (shares and right[1:2] not in ((",",), ("and",), ("or",)))
        and PREPOSITIONS.isdisjoint(right)
        and RELATIVES.isdisjoint(right)
        and right[0] != "not"
    )


def relation(
    verb: Verb, lead: Words, words: Words, subject: Term, scope: Scope, role: Role = Role.PROPERTY
) -> Formula:
    """The lead stays in the predicate. Each object after it that names one thing becomes a term."""
    if any(word in GRAMMAR and word not in _HARMLESS for word in lead):
        return unanalysed(verb, (*lead, *words), subject, scope, role)
    start = int(bool(words) and words[0] in PREPOSITIONS)
    if quantified := _quantified(verb, (*lead, *words[:start]), words[start:], subject, scope, role):
        return quantified
    surface, terms = list(lead), [subject]
    for preposition, phrase in _phrases(words):
        is_manner = not preposition and len(phrase) == 1 and not {"ADJ", "ADV"}.isdisjoint(lemmas(phrase[0]))
        is_infinitive = preposition == ("to",) and _may_be_infinitive(phrase)
        if not is_manner and not is_infinitive and (term := _object(phrase, subject, scope)):
            surface += [*preposition, SLOT]
            terms.append(term)
        else:
            surface += [*preposition, *phrase]
    if any(word in GRAMMAR - _HARMLESS or word in HEDGES or not _is_word(word) for word in surface):
        return unanalysed(verb, (*lead, *words), subject, scope, role)
    _require_closed(tuple(surface), subject, scope)
    return Atom(Predicate(verb, scope.key(tuple(surface)), tuple(surface), role), tuple(terms))


def _may_be_infinitive(phrase: Words) -> bool:
    is_labelled = len(phrase) == 2 and (len(phrase[1]) == 1 or phrase[1].isdigit())
    return bool(phrase) and "VERB" in lemmas(phrase[0]) and not is_labelled and phrase[0] not in GIVEN_NAMES


def _is_word(word: str) -> bool:
    return not isinstance(word, Range) and (word[0].isalpha() or word in (SLOT, "'s"))


def _phrases(words: Words) -> list[tuple[Words, Words]]:
    """Each preposition with the words up to the next. "Of" stays inside the phrase that it continues."""
    phrases: list[tuple[Words, Words]] = [((), ())]
    for word in words:
        preposition, phrase = phrases[-1]
        if word in PREPOSITIONS and (word != "of" or not phrase):
            phrases.append(((word,), ()))
        else:
            phrases[-1] = (preposition, (*phrase, word))
    return phrases


def _object(words: Words, subject: Term, scope: Scope) -> Term | None:
    if len(words) == 1 and words[0] in REFLEXIVES:
        return subject
    if len(words) == 1 and words[0] in OBJECT_PRONOUNS:
        term = scope.antecedent(words[0])
        return None if term == subject else term
    if words[:1] in (("a",), ("an",)) and words[-1] in scope.recalled and scope.bound is not None:
        variable = scope.variable()
        return nouns.introduced(words[1:], scope, nouns.description(words[1:], variable, scope), variable)
    return nouns.named(words, scope)


def _quantified(
    verb: Verb, lead: Words, words: Words, subject: Term, scope: Scope, role: Role
) -> Formula | None:
    """An object such as "every dog", "no key" or, after a verb that allows it, "a licence"."""
    if not words or verb.modal or words[-1] in scope.recalled or lead[-1:] in (("than",), ("without",)):
        return None
    first = words[0]
    allows = (verb.lemma in EXISTENTIAL and not lead) or (
        verb.lemma == "be" and lead in (("part", "of"), ("in",))
    )
    allows |= (verb.lemma, *lead) == ("live", "in")
    allows |= first in ("a", "an") and verb.lemma not in INTENSIONAL | {"be"} and lead in _DIRECT
    is_bare = (
        first not in GRAMMAR
        and nouns.head_end(words, scope)
        and words[nouns.head_end(words, scope) - 1] in scope.plurals
    )
    if not allows and first in ("some", "any", "no") and not lead:
        plain = relation(verb, (), words[1:], subject, scope) if first == "no" and len(words) > 1 else None
        return Not(plain) if plain else None
    if not (
        first in _EVERY
        or (first in _SOME | _NONE and (allows or first not in DETERMINERS))
        or (allows and (is_bare or first in ("a", "an")))
    ):
        return None
    noun = words if is_bare else words[1:] if first in DETERMINERS else ("thing", *words[1:])
    end = nouns.head_end(noun, scope)
    if not end or (end < len(noun) and noun[end] not in RELATIVES) or not is_noun(noun[end - 1]):
        return None
    if noun[end - 1] in UNITS or noun[end - 1] in ("lot", "bit", "while"):
        return None
    if any(word in scope.plurals for word in noun[: end - 1]) or (end > 1 and "ADV" in lemmas(noun[end - 1])):
        return None
    if first == "no" and end == len(noun) and noun[-1] not in scope.plurals:
        scope.is_loose = True  # "No milk" denies "milk", which is read as a name.
    if first.startswith("any") and not scope.is_hypothetical:
        scope.is_loose = True
    if end < len(noun) and lead == ("part", "of"):
        return None  # The clause may describe the part or the whole.
    variable = scope.variable()
    try:
        restriction = nouns.description(noun, variable, scope, is_subject=True)
    except Unread:
        return None
    holds = Atom(Predicate(verb, (*scope.key(lead), SLOT), (*lead, SLOT), role), (subject, variable))
    if first in _EVERY:
        return ForAll(variable, Implies(restriction, holds))
    some = Exists(variable, all_of([restriction, holds]))
    return Not(some) if first in _NONE else some


def _compared(verb: Verb, words: Words, subject: Term, scope: Scope) -> Formula | None:
    at = max((at for at, word in enumerate(words) if word in ("than", "as")), default=0)
    if not at or verb.modal or not (found := measures.comparative(verb, (*words[: at + 1], SLOT))):
        return None
    rest = words[at + 1 :]
    if not (other := _object(rest[:-1] if rest[-1:] in (("is",), ("does",)) else rest, subject, scope)):
        return None
    name = measures.scale(found[0], verb, surface=(verb.lemma, *found[2]))
    return Comparison(Measure(name, (subject,)), found[1], Measure(name, (other,)))


def _timed(verb: Verb, words: Words, subject: Term, scope: Scope) -> Formula | None:
    """An event, and that it falls at a given time, or before or after another event."""
    last = words[-1] if words else ""
    if isinstance(last, Range) and last.is_time:
        if measures.may_be_window(verb, words[:-1], last, scope):
            return None
        event = _event(verb, words[:-1], subject, scope)
        return event and _happening(event, measures.within(measures.time_of(*event, last.unit), last))
    for at in range(len(words) - 1):
        phrase = next((phrase for phrase in _ORDER if words[at : at + len(phrase)] == phrase), None)
        if phrase is None:
            continue
        rest = words[at + len(phrase) :]
        if not rest or not (event := _event(verb, words[:at], subject, scope)):
            return None
        if main_verb(rest, scope.plurals) and (
            rest[0] in PRONOUNS or not nouns.named(rest, scope) or verb_of(rest[-1], "VBD")
        ):
            second = clauses.simple_clause(rest, scope)
            if not isinstance(second, Atom) or not isinstance(second.predicate, Predicate):
                return None
            order = Comparison(
                measures.time_of(*event), _ORDER[phrase], measures.time_of(second.predicate, second.terms)
            )
            # What something happens before may never happen.
            return _happening(event, all_of([second, order]) if _ORDER[phrase][0] == ">" else order)
        if not (other := _object(rest, subject, scope)):
            return None
        alike = event[0], (other, *event[1][1:])
        order = Comparison(measures.time_of(*event), _ORDER[phrase], measures.time_of(*alike))
        return _happening(event, _happening(alike, order))
    return None


def _event(
    verb: Verb, words: Words, subject: Term, scope: Scope
) -> tuple[Predicate, tuple[Term, ...]] | None:
    if not measures.is_event(verb, words) or verb.lemma in _REPEATED:
        return None
    if any(isinstance(word, Range) or word in ("and", "or") for word in words):
        return None
    lead = int(verb.lemma == "be" or words == ("place",))
    key = (verb.lemma, *words)
    if key in (("be",), ("take", "place")):
        return Predicate(verb, words), (subject,)
    happens = relation(verb, words[:lead], words[lead:], subject, scope)
    if isinstance(happens, Atom) and isinstance(happens.predicate, Predicate) and not happens.predicate.loose:
        return happens.predicate, happens.terms
    return None


def _happening(event: tuple[Predicate, tuple[Term, ...]], time: Formula) -> Formula:
    if event[0].verb.lemma == "be" and not event[0].key:
        return time
    return all_of([Atom(*event), *conjuncts(time)])


def unanalysed(verb: Verb, words: Words, subject: Term, scope: Scope, role: Role = Role.PROPERTY) -> Formula:
    """All the words, as one property of the subject."""
    _require_closed(words, subject, scope)
    return Atom(Predicate(verb, scope.key(words), words, role, loose=True), (subject,))


def _require_closed(words: Words, subject: Term, scope: Scope) -> None:
    """Words that stay in a predicate must not point to a variable, for it would be lost."""
    others = [each for each in scope.referents if isinstance(each.term, Variable) and each.term != subject]
    if any(not PRONOUNS.isdisjoint(words) or each.noun in words for each in others):
        raise Unread
