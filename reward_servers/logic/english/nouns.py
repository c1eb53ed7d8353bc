"""Noun phrases: descriptions such as "red bird that sings", and names such as "the old bridge"."""

import re
from itertools import pairwise

from entailment.formal.formula import And, Atom, Formula, Not, Term, Variable
from entailment.formal.structure import all_of, conjuncts
from reward_servers.logic.english import complements, verb_phrases
from reward_servers.logic.english.lexicon import (
    is_adjective,
    is_adverb,
    is_known,
    is_negated,
    is_noun,
    is_participle,
    lemmas,
    singular,
    spelling,
    verb_of,
    with_article,
)
from reward_servers.logic.english.scope import Referent, Scope
from reward_servers.logic.english.symbols import BE, Name, Predicate, Range, Role, Unread, Verb, Words
from reward_servers.logic.english.vocabulary import (
    COLOURS,
    GRAMMAR,
    HEDGES,
    KINDS,
    PEOPLE,
    PREPOSITIONS,
    PRIVATIVE,
    RELATIVES,
    SUBSECTIVE,
)
from reward_servers.logic.words import word_set

ANYTHING = And(())
_EMPTY_NOUNS = word_set("thing one")
_OTHER_AS_ADJECTIVE = word_set(
    "orange kind light cold patient fair plain mean major minor general present subject novel lime olive "
    "right safe sound fine flat round second minute chief content current principal square mobile material "
    "novel capital official private agent fast firm grave lean live net prime sage stable tender well cool "
    "contract express intimate invalid match mute noble static stern terminal uniform utter"
)
_LANGUAGES = word_set("english spanish polish danish swedish finnish turkish irish")
_TIMES = word_set("today tomorrow yesterday tonight now later soon next last")
_POINTING = word_set("this that my our your")
_PLACING = word_set("in at on from inside near under")
_PLACES = word_set("city town village country region province state district county island")


def description(words: Words, term: Term, scope: Scope, verb: Verb = BE, is_subject: bool = False) -> Formula:
    """That the term is what these words, which follow a determiner, describe."""
    while len(words) > 2 and singular(words[0]) in KINDS and words[1] == "of" and not is_subject:
        words = words[3:] if words[2] in ("a", "an") else words[2:]
    end = head_end(words, scope)
    core, rest = words[:end], words[end:]
    plural = bool(core) and core[-1] in scope.plurals
    if not rest:
        return _modified(core, term, scope, verb)
    if rest[0] in RELATIVES:
        relative = verb_phrases.verb_phrase(rest[1:], term, scope, plural or None)
        return all_of([_modified(core, term, scope, verb), relative])
    if rest[0] in ("with", "without") and len(rest) > 1:
        having = complements.complement(Verb("have", verb.tense), rest[1:], term, scope)
        return all_of([_modified(core, term, scope, verb), having if rest[0] == "with" else Not(having)])
    if (
        rest[0] == "whose"
        and is_subject
        and len(rest) == 4
        and rest[2] == "is"
        and isinstance(rest[3], Range)
    ):
        having = complements.complement(Verb("have"), ("a", rest[1], "of", rest[3]), term, scope)
        return all_of([_modified(core, term, scope, verb), having])
    is_placed = rest[0] in _PLACING and (is_subject or (core and core[-1] in _PLACES))
    if is_placed or (is_subject and rest[0] not in GRAMMAR):
        return all_of([_modified(core, term, scope, verb), reduced_relative(rest, term, scope)])
    _require_plain(core)
    if is_subject and rest[0] not in PREPOSITIONS:
        raise Unread
    relative_at = next((at for at, word in enumerate(rest) if word == "who"), len(rest))
    head = with_article((*core[:-1], singular(core[-1]) if plural else core[-1]))
    related = complements.relation(verb, head, rest[:relative_at], term, scope, Role.NOUN)
    if relative_at == len(rest):
        return related
    if not all(isinstance(each, Name) for each in getattr(related, "terms", ())[1:] or [None]):
        raise Unread  # The clause may describe either noun.
    return all_of([related, verb_phrases.verb_phrase(rest[relative_at + 1 :], term, scope, None)])


def reduced_relative(words: Words, term: Term, scope: Scope) -> Formula:
    """What follows the noun in "parcels weighing 5 kg", "items bought online" and "people over 18"."""
    if lemma := verb_of(words[0], "VBG"):
        return complements.complement(Verb(lemma), words[1:], term, scope)
    return verb_phrases.verb_phrase(("is", *words), term, scope, False)


def head_end(words: Words, scope: Scope) -> int:
    """Where the noun ends, and whatever is said after it begins."""
    for at, word in enumerate(words):
        after = words[at + 1] if at + 1 < len(words) else ""
        if word in (",", "and") and at and is_adjective(words[at - 1]) and after and is_adjective(after):
            continue
        if word in GRAMMAR or not word[0].isalnum() or (isinstance(word, Range) and not word.isdigit()):
            return at
        if at and is_noun(words[at - 1]) and after:
            describes = is_participle(word) or (verb_of(word, "VBG") and after != "of")
            leads_on = after in GRAMMAR - RELATIVES or isinstance(after, Range) or is_adverb(after)
            is_phrase = describes or after == "than" or set(lemmas(word)) == {"ADJ"}
            if is_phrase and (leads_on or words[at - 1] in scope.plurals) and after != "and":
                return at
    return len(words)


def _modified(words: Words, term: Term, scope: Scope, verb: Verb) -> Formula:
    """A noun with the adjectives before it. Only those that hold on their own are split from it."""
    words = tuple(word for word in words if word not in (",", "and"))
    _require_plain(words)
    head = singular(words[-1]) if words[-1] in scope.plurals else words[-1]
    modifiers, parts = list(words[:-1]), []
    if not modifiers and is_negated(head):
        return Not(_modified((head[4:],), term, scope, verb))
    is_empty = head in _EMPTY_NOUNS or head == "person"
    start = len(modifiers)
    while start and not (
        is_adjective(modifiers[start - 1]) or (is_empty and not is_known(modifiers[start - 1]))
    ):
        start -= 1
    if any(_is_privative(word) or not (is_empty or _is_separable(word)) for word in modifiers[:start]):
        start = 0
    noun = (*modifiers[start:], head)
    for word in modifiers[:start]:
        if is_empty or (is_intersective(word) and not _grades_role(word, head)):
            parts.append(Atom(Predicate(verb, (spelling(word),), (word,)), (term,)))
        else:
            parts.append(Atom(noun_predicate((word, *noun), verb), (term,)))
    if noun not in (("thing",), ("one",)):
        parts.append(Atom(noun_predicate(noun, verb), (term,)))
    return all_of(parts)


def noun_predicate(words: Words, verb: Verb = BE) -> Predicate:
    key = tuple(map(spelling, words))
    # Being an orange is not being orange.
    marked = ("a", *key) if len(key) == 1 and key[0] in _OTHER_AS_ADJECTIVE else key
    return Predicate(verb, marked, with_article(words), Role.NOUN)


def _is_privative(word: str) -> bool:
    return word in PRIVATIVE or word.startswith(("self-", "ex-", "pseudo-", "quasi-", "semi-", "one-", "so-"))


def _is_separable(word: str) -> bool:
    """A flying fox is no fox, and an English teacher need not be English."""
    return is_adjective(word) and not word.endswith("ing") and word not in _LANGUAGES


def _grades_role(adjective: str, noun: str) -> bool:
    """An experienced nurse who is also a pilot need not be an experienced pilot."""
    is_role = noun in PEOPLE or noun.endswith(("er", "or", "ist", "ian", "eon", "ant", "ent"))
    return is_role and is_known(noun) and is_known(adjective) and adjective not in COLOURS


def is_intersective(word: str) -> bool:
    is_relational = re.search(r"(?:al|ic|ar|ary|est)$", word) or "NOUN" in lemmas(word)
    is_compared = lemmas(word).get("ADJ", (word,))[0] != word
    return word in COLOURS or not (word in SUBSECTIVE or is_relational or is_compared)


def _require_plain(words: Words) -> None:
    if not words or not (is_noun(words[-1]) or words[-1].isalnum()) or words[-1] in GRAMMAR:
        raise Unread
    if any(
        _may_be_verb(word) and not is_noun(word) and is_noun(before) for before, word in pairwise(words[:-1])
    ):
        raise Unread
    for word in words:
        is_finite = set(lemmas(word)) == {"VERB"} and not (verb_of(word, "VBN") or verb_of(word, "VBG"))
        if word in HEDGES or is_adverb(word) or (is_finite and len(words) > 1):
            raise Unread


def named(words: Words, scope: Scope) -> Term | None:
    """The one thing that the words name, if they name one: "Max", "the red car", "Ann's dog"."""
    if not words:
        return None
    if scope.is_hypothetical and words in (("x",), ("y",), ("z",)):
        return introduced(words, scope, ANYTHING)
    is_definite = words[0] in ("the", *_POINTING) and len(words) > 1
    body = words[1:] if is_definite else words
    if (
        words[0] in ("the", "this", "that")
        and is_definite
        and (term := scope.recall(" ".join(scope.key(body))))
    ):
        return term
    if not is_definite and not _TIMES.isdisjoint(words[:-1]):
        return None
    if words[0] in ("this", "that") and (term := scope.recall(" ".join(scope.key(body[-1:])))):
        return term if GRAMMAR.isdisjoint(body) else None
    for at, word in enumerate(body):
        is_link = at > 0 and (word in ("'s", "of") or (word == "the" and body[at - 1] == "of"))
        if 0 < at < len(body) - 1 and _may_be_verb(word) and is_noun(body[at - 1]):
            return None  # "The brochure promised Oslo is warm" holds a clause.
        is_plain = word not in GRAMMAR and word not in HEDGES and word[0].isalnum()
        if isinstance(word, Range):
            is_plain = at > 0 and word.isdigit()
        if not (is_link or is_plain) or (len(body) > 1 and is_adverb(word)):
            return None
        if len(body) > 1 and set(lemmas(word)) == {"VERB"} and verb_of(word, "VBZ"):
            return None
        if at and scope.recall(word) and (body[at - 1] == "the" or len(word) == 1):
            raise Unread  # "The owner of the dog" names another thing for each dog.
    head = body[body.index("of") - 1] if "of" in body else body[-1]
    if (head in scope.plurals and not is_definite and "'s" not in body) or body[-1] in ("of", "the", "'s"):
        return None
    key = tuple(word for word in body if word != "the")
    name = Name(words if words[0] in _POINTING else key, words, head in scope.plurals)
    scope.is_loose |= words[0] in ("this", "that") and scope.is_hypothetical
    noun = body[body.index("'s") + 1 :] if "'s" in body else body if is_definite else ()
    if len(body) == 2 and is_known(body[0]) and (len(body[1]) == 1 or not body[1].isalpha()):
        noun = body[:1]  # Room 12 is a room.
    if noun and not name.plural and all(word not in GRAMMAR and word != "'s" for word in noun):
        name.presupposed = conjuncts(_modified(noun, name, scope, BE))
    return name


def _may_be_verb(word: str) -> bool:
    return is_known(word) and any(verb_of(word, tag) not in (None, word) for tag in ("VBZ", "VBD"))


def introduced(words: Words, scope: Scope, restriction: Formula, variable: Variable | None = None) -> Term:
    """The variable that a rule ranges over for these words."""
    noun = " ".join(scope.key(words[: head_end(words, scope)][-1:]))
    if variable is None and (known := scope.recall(noun)):
        return known
    if scope.bound is None:
        raise Unread
    referent = Referent(variable or scope.variable(), noun, None, restriction)
    scope.bound.append(referent)
    scope.referents.append(referent)
    return referent.term
