"""Numbers with their units and bounds, such as "no more than 2.5 kg" and "$40 or less"."""

import re
from fractions import Fraction

from reward_servers.logic.english.lexicon import is_adjective, is_noun, looks_plural, singular
from reward_servers.logic.english.symbols import Operator, Range, Words

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMERALS = {word: value for value, word in enumerate(_SMALL.split())}
NUMERALS |= {word: 10 * value for value, word in enumerate(_TENS.split(), 2)}
NUMERALS |= {
    f"{ten}-{one}": NUMERALS[ten] + NUMERALS[one] for ten in _TENS.split() for one in _SMALL.split()[1:10]
}
_MULTIPLES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_DIGITS = re.compile(r"-?(?:[0-9]{1,3}(?:,[0-9]{3}){1,6}|[0-9]{1,18})(?:\.[0-9]{1,18})?")

_SIZES = {
    "kg": {"mg milligram": "1e-6", "g gram": ".001", "kg kilo kilogram": "1", "tonne": "1000",
           "lb lbs": ".45359237", "oz ounce": ".028349523125"},
    "m": {"mm millimetre millimeter": ".001", "cm centimetre centimeter": ".01", "m metre meter": "1",
          "km kilometre kilometer": "1000", "inch": ".0254", "ft foot": ".3048", "yard": ".9144",
          "mile": "1609.344"},
    "litre": {"ml millilitre milliliter": ".001", "l litre liter": "1"},
    "hour": {"sec second": "1/3600", "min minute": "1/60", "h hr hour": "1", "day": "24", "week": "168"},
    "year": {"month": "1/12", "year": "1", "decade": "10", "century": "100"},
    "dollar": {"$ dollar usd": "1"},
    "euro": {"€ euro eur": "1"},
    "pound": {"£ pound gbp": "1"},
    "yen": {"¥ yen": "1"},
    "byte": {"byte": "1", "kb kilobyte": "1e3", "mb megabyte": "1e6", "gb gigabyte": "1e9",
             "tb terabyte": "1e12"},
    "percent": {"% percent": "1"},
    "degree": {"° degree": "1"},
}  # fmt: skip
UNITS = {
    name: (unit, Fraction(size))
    for unit, sizes in _SIZES.items()
    for names, size in sizes.items()
    for name in names.split()
}
_CURRENCIES = frozenset({"$", "€", "£", "¥", "usd", "eur", "gbp"})

_BEFORE: dict[Operator, str] = {
    ">": "more than, greater than, higher than, over, above, in excess of, exceeding",
    "<": "less than, fewer than, lower than, under, below",
    ">=": "at least, no less than, no fewer than, not less than, a minimum of, at or above, "
    "greater than or equal to",
    "<=": "at most, no more than, not more than, no greater than, up to, a maximum of, at or below, "
    "less than or equal to",
    "=": "exactly, precisely, equal to",
}
_AFTER: dict[Operator, str] = {
    ">=": "or more, or over, or above, or higher, or greater, and over, and above, or older, "
    "and older, or longer",
    "<=": "or less, or fewer, or under, or below, or lower, and under, and below, or younger, or shorter",
}


def phrases[T](table: dict[T, str]) -> dict[Words, T]:
    return {tuple(phrase.split()): value for value, listed in table.items() for phrase in listed.split(",")}


def phrase_at[T](words: Words, start: int, table: dict[Words, T]) -> tuple[T | None, int]:
    """What the longest of the table's phrases means, and where it ends."""
    for end in range(min(len(words), start + 5), start, -1):
        if words[start:end] in table:
            return table[words[start:end]], end
    return None, start


_PREFIXES, _SUFFIXES = phrases(_BEFORE), phrases(_AFTER)


def is_numeral(word: str) -> bool:
    return word in NUMERALS or word in _MULTIPLES or word.lstrip("-")[:1].isdigit()


def amount_at(words: Words, start: int) -> tuple[Range, int] | None:
    """The amount that begins here, and where it ends."""
    if words[start] == "between" and (low := _number(words, start + 1)):
        high = _number(words, low[2] + 1) if words[low[2] : low[2] + 1] == ("and",) else None
        if high is None:
            return None
        (first, unit), (last, other) = (
            _in_units(low[0], low[1] or high[1]),
            _in_units(high[0], high[1] or low[1]),
        )
        if unit != other or first > last:
            return None
        return Range(" ".join(words[start : high[2]]), ((">=", first), ("<=", last)), unit), high[2]
    operator, at = phrase_at(words, start, _PREFIXES)
    if (number := _number(words, at)) is None:
        return None
    value, name, end = number
    if operator is None:
        operator, end = phrase_at(words, end, _SUFFIXES)
        if operator and not name:
            name, end = _unit(words, end)
    if operator is None and words[start] == "one" and name not in UNITS and not _follows_have(words, start):
        return None  # It is as often a pronoun as a number.
    value, unit = _in_units(value, name)
    return Range(" ".join(words[start:end]), ((operator or "=", value),), unit), end


def _follows_have(words: Words, start: int) -> bool:
    return words[start - 1 : start] in (("has",), ("have",), ("had",))


def _number(words: Words, at: int) -> tuple[Fraction, str, int] | None:
    currency = words[at] if at < len(words) and words[at] in _CURRENCIES else ""
    at += bool(currency)
    word = words[at] if at < len(words) else ""
    if word not in NUMERALS and not _DIGITS.fullmatch(word):
        return None
    value, at = Fraction(NUMERALS.get(word, word.replace(",", ""))), at + 1
    while at < len(words) and words[at] in _MULTIPLES:
        value, at = value * _MULTIPLES[words[at]], at + 1
    if at < len(words) and is_numeral(words[at]):
        return None
    name, at = (currency, at) if currency else _unit(words, at)
    return value, name, at


def _unit(words: Words, at: int) -> tuple[str, int]:
    """A unit of measurement, or the noun that is counted."""
    word = words[at] if at < len(words) else "."
    name = singular(word) if looks_plural(word) or singular(word) in UNITS else word
    if name == "year" and words[at + 1 : at + 2] == ("old",):
        return "age", at + 2
    if name == "year" and words[at + 1 : at + 3] == ("of", "age"):
        return "age", at + 3
    if name in UNITS:
        return name, at + 1
    counted = is_noun(word) and not is_adjective(word) and (name != word or words[at - 1] in ("1", "one"))
    is_label = at == 2 and is_noun(words[0])  # In "Gate 5 closes", nothing is counted.
    return (name, at + 1) if counted and not is_label else ("", at)


def _in_units(value: Fraction, name: str) -> tuple[Fraction, str]:
    unit, size = UNITS.get(name, (name, 1))
    return value * size, unit
