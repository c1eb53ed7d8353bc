"""Steps that lean on a comparison which their numbers fail, in sentences that could not be read in full.

A model cannot be trusted to compare numbers or dates, so such a step is refused here, on its words alone.
"""

import operator
from collections.abc import Iterator, Sequence
from fractions import Fraction

from reward_servers.logic.english.amounts import phrase_at, phrases
from reward_servers.logic.english.kinship import content_stems, negations
from reward_servers.logic.english.symbols import Operator, Range, Words
from reward_servers.logic.words import word_set

_TESTS = {"<": operator.lt, "<=": operator.le, "=": operator.eq, ">=": operator.ge, ">": operator.gt}
_COMPARING: dict[bool, dict[Operator, str]] = {
    True: {">": "after, later than, past", "<": "before, earlier than, prior to"},
    False: {
        ">": "exceed, exceeds, exceeded, above, over, more than, greater than, higher than, larger than",
        "<": "below, under, less than, fewer than, lower than, smaller than",
    },
}
"""For times, and for amounts."""
_PHRASES = {is_time: phrases(table) for is_time, table in _COMPARING.items()}
_OTHER_CASES = word_set("or unless except otherwise else other others rest but while whereas until")
"""With these, a rule also speaks of what lies outside its limit."""
REFERENCE_WORDS = 4
"""After a comparing word, so many name what is compared with."""


def unmet_limit(premises: Sequence[Words], conclusion: Words) -> str | None:
    """In words, the comparison that fails."""
    given = [(words, word) for words in premises for word in words if isinstance(word, Range)]
    if len(given) != 2 or given[0][0] is given[1][0] or not _are_comparable(given[0][1], given[1][1]):
        return None
    if any(isinstance(word, Range) for word in conclusion):
        return None
    for (fact, amount), (source, limit) in (given, given[::-1]):
        if (value := _value(amount)) is None:
            continue
        if (reference := _value(limit)) is None:
            is_met = all(_TESTS[sign](value, bound) for sign, bound in limit.bounds)
            if not is_met and _repeats(conclusion, source, premises):
                return f'"{amount}" is not "{limit}".'
            continue
        for rule in (*premises, conclusion):
            for sign, phrase in _comparisons(rule, fact, source, amount.is_time):
                if not _TESTS[sign](value, reference) and _repeats(conclusion, rule, premises):
                    return f'"{amount}" is not {phrase} "{limit}".'
    return None


def compares(words: Sequence[str]) -> bool:
    return any(
        phrase_at(tuple(words), at, table)[0] for at in range(len(words)) for table in _PHRASES.values()
    )


def _value(amount: Range) -> Fraction | None:
    (sign, value), *others = amount.bounds
    return value if sign == "=" and not others else None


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
