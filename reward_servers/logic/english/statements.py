"""Whole statements: denials, conditionals and lists of clauses."""

from dataclasses import replace

from entailment.formal.formula import Atom, ForAll, Formula, Implies, Variable, denial
from entailment.formal.structure import all_of
from reward_servers.logic.english import clauses
from reward_servers.logic.english.amounts import phrase_at, phrases
from reward_servers.logic.english.antecedents import may_point_to_object, recalled_nouns
from reward_servers.logic.english.conditions import condition_named, linked
from reward_servers.logic.english.coordination import coordination, reports, trimmed
from reward_servers.logic.english.lexicon import inflected, lemmas, verb_of
from reward_servers.logic.english.opacity import opaque
from reward_servers.logic.english.scope import Scope
from reward_servers.logic.english.symbols import BE, Predicate, Role, Unread, Words
from reward_servers.logic.english.verbs import main_verb, opens_verb_phrase
from reward_servers.logic.english.vocabulary import (
    DETERMINERS,
    FINITE_AUXILIARIES,
    GRAMMAR,
    HEDGES,
    PERSONS,
    PRONOUNS,
    SUBJECT_PRONOUNS,
    SUBORDINATORS,
    THINGS,
)
from reward_servers.logic.words import word_set

_DENIALS = phrases({True: "it is false that, it is untrue that, it is not true that"})
_DENIALS[("it", "is", "not", "the", "case", "that")] = True
_LINKS = phrases({"if": "if, when", "only if": "only if", "iff": "iff", "unless": "unless"})
_ASKING = word_set(
    "ask check determine decide care mind record know see show tell test wonder learn remember"
)
"""After these, "if" means "whether"."""
_PROPORTIONS = word_set("most many several")
_INDEFINITE = frozenset({"a", "any", "some"})


def statement(words: Words, scope: Scope) -> Formula:
    """A part that cannot be analysed is opaque, unless it speaks of a variable of the rule around it."""
    words = trimmed(words)
    saved = replace(scope, referents=list(scope.referents))
    bound_before = len(scope.bound or ())
    try:
        if not words:
            raise Unread
        return _analysed(words, scope)
    except Unread:
        points_back = any(each.noun in words or not PRONOUNS.isdisjoint(words) for each in saved.referents)
        is_pointed_to = saved.binding and not PRONOUNS.isdisjoint(saved.ahead)
        if not words or points_back or is_pointed_to:
            raise
        vars(scope).update(vars(saved))
        if scope.bound is not None:
            del scope.bound[bound_before:]
        return opaque(words)


def _analysed(words: Words, scope: Scope) -> Formula:
    if "?" in words or ":" in words:
        raise Unread
    if not {".", ";"}.isdisjoint(words):
        return _sentences(words, scope)
    for phrase in _DENIALS:
        if words[: len(phrase)] == phrase:
            return _denied(words[len(phrase) :], scope)
    if len(words) == 2 and _is_letter(words):
        return denial(opaque(words[1:]))
    if words[-3:] == ("and", "vice", "versa"):
        if not {"no", "not"}.isdisjoint(words) or {"if", "is", "are"}.isdisjoint(words):
            raise Unread  # In "cats hate dogs, and vice versa", the nouns change places instead.
        return _both_ways(statement(words[:-3], scope))
    if found := _conditional(words, scope) or condition_named(words, scope):
        return found
    if listed := coordination(words, lambda left, right: _divides(left, right, scope)):
        if listed.joint != "and":
            scope.binding = frozenset()
        parts = [statement(part, scope) for part in listed.parts]
        if listed.joint == "and" and _may_frame(listed.parts[0], parts[0]):
            raise Unread
        return listed.of(parts, scope)
    if words[0] in _PROPORTIONS and words[1:2] != ("of",):
        return all_of([_proportion(words), clauses.simple_clause(("some", *words[1:]), scope)])
    return clauses.simple_clause(words, scope)


def _may_frame(words: Words, formula: Formula) -> bool:
    """Whether a first clause that was not understood may govern the next: "in the novel, A and B"."""
    return formula == opaque(words) and not _is_letter(words)


def _proportion(words: Words) -> Atom:
    """What "most" says beyond "some". Nothing follows from it, but it follows from no "some"."""
    return Atom(Predicate(BE, (opaque(words).predicate,), words, Role.STATEMENT))


def _both_ways(rule: Formula) -> Formula:
    match rule:
        case ForAll(variable, Implies() as body):
            return all_of([rule, ForAll(variable, Implies(body.consequence, body.condition))])
        case Implies(condition, consequence):
            return all_of([rule, Implies(consequence, condition)])
    raise Unread


def _is_letter(words: Words) -> bool:
    """Whether the words are a textbook's "p" or "not p"."""
    return words[:-1] in ((), ("not",)) and len("".join(words[-1:])) == 1 and words[-1].isalpha()


def _sentences(words: Words, scope: Scope) -> Formula:
    at = next(at for at, word in enumerate(words) if word in (".", ";"))
    parts = words[:at], words[at + 1 :]
    if (
        reports(words)
        or not all(_is_clause(part, scope) for part in parts)
        or not PRONOUNS.isdisjoint(parts[1])
    ):
        raise Unread
    if parts[1][0] in ("otherwise", "or", "this", "that"):
        raise Unread
    return all_of(statement(part, scope) for part in parts)


def _denied(words: Words, scope: Scope) -> Formula:
    if any(words[at : at + 2] in ((",", "and"), (",", "but")) for at in range(len(words))):
        raise Unread  # The denial may end at the comma.
    if words[:1] in (("any",), ("anyone",), ("anybody",), ("anything",)):
        raise Unread  # It may say that none does, or that not just any does.
    scope.is_loose |= not scope.plurals.isdisjoint(
        words[:1]
    )  # It may deny that any of them do, or that all do.
    binding, scope.binding = scope.binding, frozenset()
    formula = denial(statement(words, scope))
    scope.binding = binding
    return formula


def _is_clause(words: Words, scope: Scope) -> bool:
    if _is_letter(words):
        return True
    return len(words) > 1 and (words[0] == "there" or main_verb(words, scope.plurals) is not None)


def _divides(left: Words, right: Words, scope: Scope) -> bool:
    """Whether a joint stands between two clauses, rather than inside one."""
    if not _is_clause(left, scope) or not (SUBORDINATORS - {"before", "after", "as"}).isdisjoint(left):
        return False
    end = next((at for at, word in enumerate(right) if word in ("and", "or", "but", "nor")), len(right))
    right = right[:end]
    if _is_letter(left) or _is_letter(right):
        return _is_letter(left) and _is_letter(right)
    verb_at = main_verb(left, scope.plurals) or 0
    is_noun_phrase = left[0] in ("all", "no", "some", "only") and left[verb_at] in scope.plurals
    if is_noun_phrase or "that" in left[verb_at:]:  # "All senior doctors" only looks like a clause.
        return False
    if not _is_clause(right, scope) or right[0] in FINITE_AUXILIARIES or right[0] == "not":
        return False
    if right[0] in GRAMMAR:
        return right[0] in DETERMINERS | SUBJECT_PRONOUNS | PERSONS | THINGS | {"there", "only"}
    at = main_verb(right, scope.plurals) or 0
    is_sure = right[at] in FINITE_AUXILIARIES or opens_verb_phrase(right[at:], None)
    return (is_sure and (at == 1 or not opens_verb_phrase(right, None))) or (
        len(right) == 2
        and right[0] not in scope.plurals
        and not opens_verb_phrase(right, None)
        and len(left) <= 3
    )


def _conditional(words: Words, scope: Scope) -> Formula | None:
    link, start = phrase_at(words, 0, _LINKS)
    if link:
        condition, main = _halves(words[start:], scope)
        if link == "only if":
            main = _uninverted(main, scope)
        return _rule(link, condition, main, scope, condition_first=True)
    for at in range(1, len(words) - 1):
        link, end = phrase_at(words, at, _LINKS)
        if link is None:
            continue
        main, condition = trimmed(words[:at]), words[end:]
        if (
            not main
            or not condition
            or reports(main)
            or main[-1] in ("even", "as", "and", "or", "but", "not")
            or main[-1] in HEDGES
        ):
            raise Unread
        if "only" in main[1:] or not _ASKING.isdisjoint(lemmas(main[-1]).get("VERB", ())):
            raise Unread
        if not _is_clause(main, scope) or not _is_clause(condition, scope):
            raise Unread
        if coordination(main, lambda left, right: _divides(left, right, scope)):
            raise Unread  # The condition may govern the last clause or all of them.
        if words[at] == "when" and ("to" in main[-3:-1] or _is_past(main)):
            raise Unread  # In the past, "when" tells of one occasion.
        return _rule(link, condition, main, scope, condition_first=False)
    return None


def _is_past(clause: Words) -> bool:
    has_past = any(verb_of(word, "VBD") not in (None, word) for word in clause[1:3])
    return has_past and {"is", "are"}.isdisjoint(clause)


def _halves(words: Words, scope: Scope) -> tuple[Words, Words]:
    """The condition, and the main clause after it."""
    if "then" in words:
        at = words.index("then")
        return trimmed(words[:at]), words[at + 1 :]
    commas = [
        at
        for at, word in enumerate(words[:-1])
        if word == "," and words[at + 1] not in ("and", "or", "but", "which", "who")
    ]
    openers = [at for at, word in enumerate(words) if word in SUBJECT_PRONOUNS or word in ("the", "a", "an")]
    for places in (commas, [] if commas else openers):
        fitting = [
            at
            for at in places
            if _is_clause(words[:at], scope)
            and _is_clause(rest := trimmed(words[at:]), scope)
            and (rest[0] not in FINITE_AUXILIARIES or len(commas) == 1)
            and (commas or words[at - 1] not in GRAMMAR - PRONOUNS)
        ]
        # In "if A, B and C, D" the list goes on until its "and" has come.
        closed = [at for at in fitting if not {"and", "or"}.isdisjoint(words[:at])]
        if len(fitting) == 1 or (len(closed) == 1 and closed[0] == fitting[-1]):
            return words[: fitting[-1]], trimmed(words[fitting[-1] :])
    if words.count(",") == 1:
        halves = words[: words.index(",")], words[words.index(",") + 1 :]
        if any(map(_is_terse, halves)) and all(_is_terse(half) or _is_clause(half, scope) for half in halves):
            return halves
    raise Unread


def _is_terse(words: Words) -> bool:
    """A clause such as "writes fail", whose subject the dictionary knows only as a verb."""
    return (
        len(words) == 2
        and GRAMMAR.isdisjoint(words)
        and bool(verb_of(words[0], "VBZ") and verb_of(words[1], "VB"))
    )


def _uninverted(words: Words, scope: Scope) -> Words:
    """The clause after "only if ...", such as "does the gate open", in its usual order."""
    if not words or words[0] not in FINITE_AUXILIARIES:
        return words
    size = 3 if words[1:2] in (("the",), ("a",), ("an",)) else 2
    if len(words) <= size:
        raise Unread
    if words[0] in ("does", "do", "did") and words[size] != "not":
        tag = {"does": "VBZ", "do": "VB", "did": "VBD"}[words[0]]
        return (*words[1:size], inflected(words[size], tag)[0], *words[size + 1 :])
    return (*words[1:size], words[0], *words[size:])


def _rule(link: str, condition: Words, main: Words, scope: Scope, condition_first: bool) -> Formula:
    if scope.bound is not None or "otherwise" in main or not HEDGES.isdisjoint(main):
        raise Unread
    first, second = (condition, main) if condition_first else (main, condition)
    if may_point_to_object(first, second, scope.plurals):
        raise Unread
    scope.recalled = recalled_nouns((*first, *second))
    points_back = bool(scope.recalled) or not PRONOUNS.isdisjoint(second)
    is_denied = not condition_first and points_back and first[0] in ("no", "nobody", "nothing")
    if is_denied:  # "No one enters unless they pay" says of anyone that they do not enter.
        first = ({"no": "any", "nobody": "anybody", "nothing": "anything"}[first[0]], *first[1:])
    binding = _INDEFINITE if condition_first and link == "if" else frozenset()
    if points_back:
        binding = _INDEFINITE | {"bare"} | (set() if condition_first else {"every"})
        if not condition_first and first[0] == "some":
            raise Unread
    scope.bound, scope.binding, scope.ahead, scope.is_hypothetical = [], binding, second, True
    try:
        one = statement(first, scope)
        scope.binding, scope.ahead = _INDEFINITE if link == "if" and not condition_first else frozenset(), ()
        if (
            points_back
            and not scope.referents
            and not {"it", "you"} & set(second)
            and not PRONOUNS.isdisjoint(second)
        ):
            scope.is_loose = True
        other = statement(second, scope)
        bound = scope.bound
    finally:
        scope.bound, scope.binding, scope.ahead, scope.is_hypothetical = None, frozenset(), (), False
    given, claimed = (one, other) if condition_first else (other, denial(one) if is_denied else one)
    restrictions = [each.restriction for each in bound if each.restriction is not None]
    rule = linked(link, given, claimed, restrictions)
    for referent in reversed(bound):
        assert isinstance(referent.term, Variable)
        rule = ForAll(referent.term, rule)
    scope.referents = [each for each in scope.referents if each not in bound]
    return rule
