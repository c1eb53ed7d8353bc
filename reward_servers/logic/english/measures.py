"""Statements that compare: with an amount, with a time, or with another thing."""

from dataclasses import replace

from entailment.formal.formula import Comparison, Formula, Measure, Term
from entailment.formal.structure import all_of
from reward_servers.logic.english.lexicon import is_adjective, is_known, lemmas, verb_of
from reward_servers.logic.english.scope import Scope
from reward_servers.logic.english.symbols import BE, SLOT, Operator, Predicate, Range, Role, Verb, Words
from reward_servers.logic.english.vocabulary import GRAMMAR, HEDGES
from reward_servers.logic.words import word_set

_SCALES = {
    "age": ("old aged", "young"),
    "weight": ("heavy weigh", "light"),
    "price": ("expensive cost costly dear", "cheap"),
    "height": ("tall", ""),
    "length": ("long", ""),
    "width": ("wide", "narrow"),
    "depth": ("deep", "shallow"),
    "size": ("big large", "small"),
    "speed": ("fast quick", "slow"),
    "temperature": ("hot warm", "cold cool"),
    "strength": ("strong", "weak"),
    "wealth": ("rich wealthy", "poor"),
    "thickness": ("thick", "thin"),
    "level": ("high", "low"),
    "quality": ("good", "bad"),
    "value": ("great", ""),
}
_SCALE_OF = {
    word: (scale, side == 0)
    for scale, sides in _SCALES.items()
    for side, words in enumerate(sides)
    for word in words.split()
}
MIRRORED: dict[Operator, Operator] = {"<": ">", "<=": ">=", "=": "=", ">=": "<=", ">": "<"}
_OCCURRING = {("be",), ("happen",), ("occur",), ("come",), ("take", "place"), ("be", "held"), ("fall",)}
_STATES = word_set(
    "live work have stay remain own sleep hold possess belong contain like love know need study"
)
_LIMITING = word_set("need require want lack allow permit prevent avoid forbid ban cover accept fit reject")
_AMOUNTING = word_set(
    "have own owe earn pay spend score contain hold carry take last work sleep eat drink smoke use consume "
    "employ produce run travel measure store charge receive get make"
)
"""After these, a bound is on one amount that is simply not given."""
_PUNCTUAL = word_set("start begin end finish leave depart arrive land open close expire happen occur fall")
_LASTING = word_set(
    "closed locked permitted allowed forbidden prohibited banned required restricted reserved"
)


def scale(name: str, verb: Verb, unit: str = "", surface: Words = ()) -> Predicate:
    """Its key ends in the unit, which is empty until something in the step gives the scale one."""
    if name == "value" and unit == "age":
        name = "age"
    unit = "" if name == "age" and unit in ("age", "year") else unit
    return Predicate(replace(verb, lemma="be"), (name, f"#{unit}"), surface, Role.MEASURE)


def within(measure: Measure, span: Range, rising: bool = True) -> Formula:
    return all_of(
        Comparison(measure, operator if rising else MIRRORED[operator], value)
        for operator, value in span.bounds
    )


def measured(verb: Verb, words: Words, subject: Term, scope: Scope) -> Formula | None:
    """A complement with one amount, as in "weighs under 5 kg", "is 2 m long" and "has a score of 70"."""
    places = [at for at, word in enumerate(words) if isinstance(word, Range)]
    if len(places) != 1 or verb.modal:
        return None
    before, span, after = words[: places[0]], words[places[0]], words[places[0] + 1 :]
    assert isinstance(span, Range)
    if span.is_time or any(word in HEDGES or word in ("and", "or", "not", "that", "if") for word in words):
        return None
    is_exact = span.bounds[0][0] == "="
    if is_exact and not after and (compared := comparative(verb, (*before, SLOT))):
        name, operator, _ = compared
        measure = Measure(scale(name, verb, span.unit), (subject,))
        return Comparison(measure, operator, span.bounds[0][1])
    if is_exact and verb.lemma == "exceed" and not before and not after:
        return Comparison(Measure(scale("value", verb, span.unit), (subject,)), ">", span.bounds[0][1])
    if named := _scale_named(verb, before, after, scope):
        return within(Measure(scale(named, verb, span.unit), (subject,)), span)
    lead = before[1:] if before and verb.lemma == "be" and before[0] not in GRAMMAR else before
    if lead not in ((), ("for",), ("at",), ("by",), ("of",), ("in",), ("up",)) or "than" in after:
        return None
    if not span.unit and verb.lemma == "be" and lead:
        return None  # What is "divisible by 4" may be divisible by 3 as well.
    if not is_exact and _may_be_limit(verb, before, span, scope):
        return None
    key = (*scope.key(before), f"#{span.unit}", *scope.key(after))
    return within(Measure(Predicate(verb, key, role=Role.MEASURE), (subject,)), span)


def _may_be_limit(verb: Verb, before: Words, span: Range, scope: Scope) -> bool:
    """What is safe "below 5 mg" is not safe "below 50 mg", and what needs "at most 5" not "at most 10"."""
    if verb.lemma in _LIMITING or span.startswith("up to"):
        return True
    if scope.describes_case or verb.tense or not is_known(verb.lemma):
        return False
    return before not in ((), ("worth",), ("paid",)) if verb.lemma == "be" else verb.lemma not in _AMOUNTING


def may_be_window(verb: Verb, words: Words, span: Range, scope: Scope) -> bool:
    """A museum that admits visitors "before 5 pm" need not admit them "before 7 pm"."""
    is_moment = verb.lemma in _PUNCTUAL or (verb.lemma == "be" and words in ((), ("due",)))
    return not (span.bounds[0][0] == "=" or verb.tense or scope.describes_case or is_moment)


def _scale_named(verb: Verb, before: Words, after: Words, scope: Scope) -> str | None:
    if verb.lemma == "have" and len(before) > 2 and before[0] in ("a", "an") and before[-1] == "of":
        name = " ".join(scope.key(before[1:-1]))
        return None if after else "price" if name == "cost" else name
    said = (*before, *after) if verb.lemma == "be" else (verb.lemma, *before, *after)
    if not said:
        return "value"
    return _SCALE_OF[said[0]][0] if len(said) == 1 and said[0] in _SCALE_OF else None


def comparative(verb: Verb, words: Words) -> tuple[str, Operator, Words] | None:
    """The scale, the operator and the wording of "is taller than _" or "weighs more than _"."""
    operator: Operator
    match words:
        case ("no", *rest) if found := comparative(verb, tuple(rest)):
            return (found[0], "<=" if found[1] == ">" else ">=", words) if found[1] in ("<", ">") else None
        case (("more" | "less") as degree, "than", "_") if verb.lemma != "be":
            word, operator = verb.lemma, ">" if degree == "more" else "<"
            return _SCALE_OF.get(word, (f"amount to {word}",))[0], operator, words
        case (("more" | "less") as degree, word, "than", "_") if verb.lemma == "be":
            operator = ">" if degree == "more" else "<"
        case ("at", "least", "as", word, "as", "_") if verb.lemma == "be":
            operator = ">="
        case ("exactly", "as", word, "as", "_") if verb.lemma == "be":
            operator = "="
        case (word, "than", "_") if word.endswith("er") or word == "worse":
            if word in ("other", "rather", "later", "earlier"):
                return None
            word, operator = lemmas(word).get("ADJ", (word,))[0], ">"
        case _:
            return None
    name, rising = _SCALE_OF.get(word, (word, True))
    name = name if verb.lemma == "be" else f"{name} to {verb.lemma}"
    return name, operator if rising else MIRRORED[operator], words


def time_of(event: Predicate, terms: tuple[Term, ...], unit: str = "") -> Measure:
    """When the event happens. The unit rides on the surface, so that all mentions are one measure."""
    if (event.verb.lemma, *event.key) in _OCCURRING:
        return Measure(Predicate(BE, (), (unit,), Role.TIME), terms)
    return Measure(Predicate(Verb(event.verb.lemma), event.key, (unit,), Role.TIME, event.loose), terms)


def is_event(verb: Verb, words: Words) -> bool:
    """A state, such as being open, holds at many times, so it has no one time to compare."""
    if verb.modal or verb.lemma in _STATES:
        return False
    return (
        verb.lemma != "be"
        or not words
        or words[0] == "due"
        or (bool(verb_of(words[0], "VBN")) and is_adjective(words[0]) and words[0] not in _LASTING)
    )
