"""Steps that lean on a comparison which their numbers fail, in sentences that could not be read in full.

A model cannot be trusted to compare numbers or dates, so such a step is refused here, on its words alone.
"""

from collections.abc import Iterator, Sequence

from reward_servers.logic.english.amounts import UNITS, phrase_at, phrases
from reward_servers.logic.english.kinship import content_stems, negations
from reward_servers.logic.english.symbols import TESTS, Operator, Range, Words
from reward_servers.logic.words import word_set

_COMPARING: dict[bool, dict[Operator, str]] = {
    True: {">": "after, later than, past", "<": "before, earlier than, prior to"},
    False: {
        ">": "exceed, exceeds, exceeded, above, over, more than, greater than, higher than, larger than",
        "<": "below, under, less than, fewer than, lower than, smaller than",
    },
}
"""For times, and for amounts."""
_PHRASES = {is_time: phrases(table) for is_time, table in _COMPARING.items()}
_COMPARATIVES: dict[Operator, frozenset[str]] = {
    ">": word_set("larger bigger longer heavier older taller wider deeper faster hotter warmer"),
    "<": word_set("smaller shorter lighter younger narrower slower colder cooler cheaper"),
}
_OTHER_CASES = word_set("or unless except otherwise else other others rest but while whereas until")
"""With these, a rule also speaks of what lies outside its limit."""
REFERENCE_WORDS = 4
"""After a comparing word, so many name what is compared with."""


def unmet_limit(premises: Sequence[Words], conclusion: Words) -> str | None:
    """In words, the comparison that fails."""
    # What the conclusion repeats, as of "parcel 17 needs two handlers", is not what is compared.
    repeated = {word for words in premises for word in words if word in conclusion}
    given = _in_one_unit([(words, amount) for words in premises for amount in _amounts(words, repeated)])
    if len(given) != 2 or given[0][0] is given[1][0] or not _are_comparable(given[0][1], given[1][1]):
        return None
    if any(_amounts(conclusion, repeated)):
        return None
    for (fact, amount), (source, limit) in (given, given[::-1]):
        if (value := amount.value) is None:
            continue
        if (reference := limit.value) is None:
            if not limit.admits(value) and _repeats(conclusion, source, premises):
                return f'"{amount}" is not "{limit}".'
            continue
        for rule in (*premises, conclusion):
            for sign, phrase in _comparisons(rule, fact, source, amount.is_time):
                is_drawn = rule is not conclusion and phrase in conclusion  # "cannot pass under it"
                if not (TESTS[sign](value, reference) or is_drawn) and _repeats(conclusion, rule, premises):
                    return f'"{amount}" is not {phrase} "{limit}".'
    return None


def compares(words: Sequence[str]) -> bool:
    return any(
        phrase_at(tuple(words), at, table)[0] for at in range(len(words)) for table in _PHRASES.values()
    )


def _amounts(words: Words, skipped: set[str]) -> Iterator[Range]:
    """After a comparative, as in "larger than 2 GB", an amount is a limit."""
    for at, word in enumerate(words):
        if not isinstance(word, Range) or word in skipped:
            continue
        third, second, before = ("", "", "", *words[:at])[-3:]
        sign = next((sign for sign, listed in _COMPARATIVES.items() if second in listed), None)
        if sign and before == "than" and word.value is not None and third not in ("no", "not"):
            yield Range(f"{second} than {word}", ((sign, word.value),), word.unit)
        else:
            yield word


def _in_one_unit(given: list[tuple[Words, Range]]) -> list[tuple[Words, Range]]:
    """Beside kilograms, pounds are a weight."""
    if {amount.unit for _, amount in given} != {"pound", "kg"}:
        return given
    size = UNITS["lb"][1]
    return [
        (words, Range(amount, tuple((sign, size * bound) for sign, bound in amount.bounds), "kg"))
        if "pound" in amount
        else (words, amount)
        for words, amount in given
    ]


def _are_comparable(one: Range, other: Range) -> bool:
    units = {one.unit, other.unit}
    return one.is_time == other.is_time and (len(units - {""}) < 2 or units == {"age", "year"})


def _comparisons(rule: Words, fact: Words, source: Words, is_time: bool) -> Iterator[tuple[Operator, str]]:
    """Where the rule sets what `fact` speaks of against what `source` speaks of."""
    own, theirs = content_stems(fact) - content_stems(source), content_stems(source) - content_stems(fact)
    for at in range(len(rule) if rule not in (fact, source) else 0):
        sign, end = phrase_at(rule, at, _PHRASES[is_time])
        before, after = content_stems(rule[:at]), content_stems(rule[end : end + REFERENCE_WORDS])
        if sign and after & theirs and not after & own and not before & theirs:
            yield sign, " ".join(rule[at:end]) if "exceed" not in rule[at] else "above"


def _repeats(conclusion: Words, rule: Words, premises: Sequence[Words]) -> bool:
    """Whether the conclusion says what the rule says of the cases within its limit, and nothing else."""
    if _OTHER_CASES.intersection(rule) or negations(conclusion) != negations(rule):
        return False
    if rule is conclusion:
        return not negations(rule)
    others = set().union(*(content_stems(premise) for premise in premises if premise is not rule))
    drawn = content_stems(conclusion) - others
    return bool(drawn) and drawn <= content_stems(rule)
