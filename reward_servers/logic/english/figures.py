"""Numbers in a conclusion that a model cannot be trusted with: compared, calculated, or made exact."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, pairwise, product
from math import ceil, floor

from reward_servers.logic.english.amounts import UNITS
from reward_servers.logic.english.symbols import Range, Words
from reward_servers.logic.words import word_set

MOST_OPERANDS = 3
"""More numbers can be combined into almost any other."""
ROUNDING = Fraction(1, 100)
_IMPLIED = word_set(
    "half twice double doubles doubled triple triples tripled quarter third dozen pair both average mean "
    "another about around roughly approximately nearly almost celsius fahrenheit area volume square squared "
    "more fewer less perimeter daily weekly monthly yearly annual day week month year hour minute second"
)
"""These bring a number that is not written, or loosen one that is."""


def bare_comparison(words: Words) -> tuple[Range, Range] | None:
    """The value and the limit of a sentence such as "42 kg is more than 30 kg"."""
    match words:
        case (Range() as amount, "is" | "are", Range() as limit):
            units = {amount.unit, limit.unit}
            # Without a year, either of two times may come first.
            is_alike = units == {"date"} if amount.is_time or limit.is_time else len(units - {""}) < 2
            if is_alike and amount.value is not None and limit.value is None:
                return amount, limit
    return None


def stating(premises: Sequence[Words], amounts: Sequence[Range]) -> list[int]:
    """The premises that hold one of these numbers."""
    numbers = {bound for amount in amounts for _, bound in amount.bounds}
    return [
        number
        for number, words in enumerate(premises)
        if any(bound in numbers for each in _ranges(words) for _, bound in each.bounds)
    ]


def unfounded_figure(premises: Sequence[Words], conclusion: Words) -> str | None:
    """In words, why the premises cannot give one of the conclusion's exact numbers."""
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
    amounts, is_result = (figure, *given), ("=", figure) in pairwise(sentences[-1])
    return (
        1 < len(given) <= MOST_OPERANDS
        and (is_result or figure.unit in {each.unit for each in given} - {"", "age", "degree"})
        and all(each.value is not None and not each.is_time for each in amounts)
        and all(any(map(str.isdigit, each)) for each in amounts)
        and all(_IMPLIED.isdisjoint(words) for words in sentences)
    )


def _can_give(given: Sequence[Range], figure: Range) -> bool:
    """A result may have been rounded, also up or down to a whole number."""
    return any(
        abs(result - wanted) <= ROUNDING * abs(wanted) or wanted in (floor(result), ceil(result))
        for wanted in _readings(figure)
        for operands in product(*map(_readings, given))
        for result in _results_of_any(operands)
    )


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
