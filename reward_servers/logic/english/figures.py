"""Numbers in a conclusion that a model cannot be trusted with: compared, calculated, or made exact."""

import operator
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, product
from math import ceil, floor

from reward_servers.logic.english.amounts import UNITS
from reward_servers.logic.english.symbols import Range, Words
from reward_servers.logic.words import word_set

MOST_OPERANDS = 3
"""More numbers can be combined into almost any other."""
ROUNDING = Fraction(1, 100)
_SCALED = {"percent", *(unit for unit, size in UNITS.values() if size != 1)}
"""In these, an amount's value may differ from the number that is written."""
_OPERATIONS = {"+": operator.add, "-": operator.sub}
_OPERATIONS |= dict.fromkeys("*×x", operator.mul) | dict.fromkeys("/÷", operator.truediv)
_IMPLIED = word_set(
    "half twice double doubles doubled triple triples tripled quarter third dozen pair both average mean "
    "another about around roughly approximately nearly almost celsius fahrenheit area volume square squared "
    "more fewer less perimeter daily weekly monthly yearly annual day week month year hour minute second"
)
"""These bring a number that is not written, or loosen one that is."""


def truth_of(words: Words) -> bool | None:
    """Of a sentence of numbers alone, such as "42 kg is more than 30 kg" or "100 - 40 = 60"."""
    match words:
        case (Range() as amount, "is" | "are", Range() as limit):
            units = {amount.unit, limit.unit}
            # Without a year, either of two times may come first.
            is_alike = units == {"date"} if amount.is_time or limit.is_time else len(units - {""}) < 2
            if is_alike and amount.value is not None and limit.value is None:
                return limit.admits(amount.value)
    return next((is_right for equation, is_right in _equations(words) if equation == words), None)


def _equations(words: Words) -> Iterator[tuple[Words, bool]]:
    """Each such as "100 - 40 = 60", unless rounded or part of a longer one, and whether it is right."""
    for at in range(len(words) - 4):
        match words[at : at + 5]:
            case (Range(value=Fraction() as a), sign, Range(value=Fraction() as b), "=", Range() as result):
                around = (*words[:at][-1:], *words[at + 5 : at + 6])
                is_whole = all(word in ",.:;" or (word.isalpha() and word != "x") for word in around)
                units = {each.unit for each in _ranges(words[at : at + 5])}
                is_plain = units.isdisjoint(_SCALED) and not any(each.is_time for each in _ranges(words))
                if sign in _OPERATIONS and b and is_whole and is_plain and result.value is not None:
                    right = _OPERATIONS[sign](a, b)
                    if right == result.value or not _rounds_to(right, result.value):
                        yield words[at : at + 5], right == result.value


def stating(premises: Sequence[Words], conclusion: Words) -> list[int]:
    """The premises that hold one of its numbers."""
    numbers = {bound for amount in _ranges(conclusion) for _, bound in amount.bounds}
    return [
        number
        for number, words in enumerate(premises)
        if any(bound in numbers for each in _ranges(words) for _, bound in each.bounds)
    ]


def unfounded_figure(premises: Sequence[Words], conclusion: Words) -> str | None:
    """In words, why the premises cannot give one of the conclusion's exact numbers."""
    for equation, is_right in _equations(conclusion):
        if not is_right:
            return f'"{" ".join(equation)}" is wrong.'
    given = [each for words in premises for each in _ranges(words)]
    for figure in _ranges(conclusion):
        if figure.value is None or figure in given:
            continue
        for words in premises:
            if len(given) == 1 and (limit := _limit_in_place_of(figure, words, conclusion)):
                return f'"{limit}" need not be "{figure}".'
        if _must_be_calculated(figure, given, (*premises, conclusion)) and not _can_give(given, figure):
            return f'No sum, difference, product or quotient of the given numbers is "{figure}".'
    return None


def _ranges(words: Words) -> list[Range]:
    return [word for word in words if isinstance(word, Range)]


def _limit_in_place_of(figure: Range, premise: Words, conclusion: Words) -> Range | None:
    """Where the premise has "up to 5 days" and the conclusion, which is otherwise the same, "5 days"."""
    for limit in _ranges(premise):
        if limit.value is None and tuple(figure if word is limit else word for word in premise) == conclusion:
            return limit
    return None


def _must_be_calculated(figure: Range, given: Sequence[Range], sentences: Sequence[Words]) -> bool:
    """Whether it is a count or an amount, and a few plain numbers are all that it can come from."""
    amounts = (figure, *given)
    return (
        1 < len(given) <= MOST_OPERANDS
        and figure.unit in {each.unit for each in given} - {"", "age", "degree"}
        and all(each.value is not None and not each.is_time for each in amounts)
        and all(any(map(str.isdigit, each)) for each in amounts)
        and all(_IMPLIED.isdisjoint(words) for words in sentences)
    )


def _can_give(given: Sequence[Range], figure: Range) -> bool:
    return any(
        _rounds_to(result, wanted)
        for wanted in _readings(figure)
        for operands in product(*map(_readings, given))
        for result in _results_of_any(operands)
    )


def _rounds_to(result: Fraction, written: Fraction) -> bool:
    """A whole number is never rounded. Any other may be, also up or down to a whole one."""
    is_near = result.denominator > 1 and abs(result - written) <= ROUNDING * max(abs(written), Fraction(5))
    return is_near or written in (floor(result), ceil(result))


def _readings(amount: Range) -> set[Fraction]:
    """Its value in the base unit and as written. A percentage may also be a share, a rise or a cut."""
    value = amount.bounds[0][1]
    if amount.unit == "percent":
        return {value, value / 100, 1 + value / 100, 1 - value / 100}
    names = [name for word in amount.split() for name in (word, word.removesuffix("s")) if name in UNITS]
    return {value, *(value / UNITS[name][1] for name in names)}


def _results_of_any(operands: tuple[Fraction, ...]) -> Iterator[Fraction]:
    for size in range(1, len(operands) + 1):
        for chosen in combinations(sorted(operands), size):
            yield from _results(chosen)


def _results(operands: tuple[Fraction, ...]) -> set[Fraction]:
    """What they give when each is used once."""
    if len(operands) == 1:
        return {*operands}
    found: set[Fraction] = set()
    for first, second in combinations(range(len(operands)), 2):
        a, b = operands[first], operands[second]
        rest = [each for at, each in enumerate(operands) if at not in (first, second)]
        for result in {a + b, a - b, b - a, a * b, *([a / b, b / a] if a and b else [])}:
            found |= _results((*rest, result))
    return found
