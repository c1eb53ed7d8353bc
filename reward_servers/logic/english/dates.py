"""Dates and times of day, with the preposition that bounds them: "no later than 2 June 2025"."""

import re
from calendar import monthrange
from datetime import date
from fractions import Fraction
from typing import NamedTuple

from reward_servers.logic.english.amounts import phrase_at, phrases
from reward_servers.logic.english.symbols import Operator, Range, Words

_NAMES = "january february march april may june july august september october november december"
MONTHS = {name[:size]: number for number, name in enumerate(_NAMES.split(), 1) for size in (3, 9)} | {
    "sept": 9
}
_ANY_YEAR = 4  # A leap year, for dates that name none.
_PREPOSITIONS: dict[Operator, str] = {
    "=": "on, in, at, during",
    "<": "before, earlier than, prior to",
    ">": "after, later than",
    "<=": "by, on or before, at or before, in or before, no later than, not later than",
    ">=": "on or after, at or after, in or after, no earlier than, not earlier than",
}
_PREFIXES = phrases(_PREPOSITIONS)
_SUFFIXES: dict[Words, Operator] = {("or", "later"): ">=", ("or", "earlier"): "<="}

_MONTH = rf"(?P<month>{'|'.join(MONTHS)})(?: \.)?"
_DAY = r"(?:the )?(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>[12]\d{3})"
_DATES = [
    re.compile(pattern + r"(?= |$)", re.ASCII)
    for pattern in (
        rf"{_DAY} (?:of )?{_MONTH}(?:(?: ,)? {_YEAR})?",
        rf"{_MONTH} {_DAY}(?:(?: ,)? {_YEAR})?",
        rf"{_MONTH}(?: ,| of)? {_YEAR}",
        rf"{_YEAR}(?:-| / )(?P<month>\d\d?)(?:-| / )(?P<day>\d\d?)",
        rf"(?P<day>\d\d?)(?: / |[-.])(?P<month>\d\d?)(?: / |[-.]){_YEAR}(?P<either>)",
        rf"{_YEAR}(?= (?:[,.;]|and|or|but|is|are|was|were|may|must|can|has|have|then|if)\b| ,|$)",
    )
]
_CLOCK = re.compile(
    r"(?:(?P<hour>\d\d?)(?:(?: : |\.)(?P<minute>[0-5]\d))? ?(?P<half>[ap]m)"
    r"|(?P<hours>[01]?\d|2[0-3]) : (?P<minutes>[0-5]\d)|(?P<noon>noon|midday))(?= |$)",
    re.ASCII,
)


class _Period(NamedTuple):
    first: Fraction
    last: Fraction
    scale: str
    """Times on two scales, such as a date and a time of day, cannot be compared."""
    end: int


def time_at(words: Words, start: int) -> tuple[Range, int] | None:
    """The time that begins here, and where it ends."""
    bounds: tuple[tuple[Operator, Fraction], ...]
    if words[start] == "between" and (low := _period(words, start + 1)):
        high = _period(words, low.end + 1) if words[low.end : low.end + 1] == ("and",) else None
        if high is None or high.scale != low.scale or low.first > high.last:
            return None
        bounds = ((">=", low.first), ("<=", high.last))
        return Range(" ".join(words[start : high.end]), bounds, low.scale, True), high.end
    operator, at = phrase_at(words, start, _PREFIXES)
    if (period := _period(words, at)) is None:
        return None
    if (
        period.end == at + 1
        and words[at].isdigit()
        and (operator is None or words[start] in ("at", "on", "by"))
    ):
        return None  # Four digits alone are a year only after "in", "before" and the like.
    first, last, scale, end = period
    if operator in (None, "="):
        operator, end = phrase_at(words, end, _SUFFIXES)
    if operator is None:
        bounds = (("=", first),) if first == last else ((">=", first), ("<=", last))
    else:
        bounds = ((operator, first if operator in ("<", ">=") else last),)
    return Range(" ".join(words[start:end]), bounds, scale, True), end


def shown(value: Fraction, scale: str) -> str:
    day, minutes = divmod(round(value * 1440), 1440)
    clock = f"{minutes // 60:02}:{minutes % 60:02}"
    if scale == "clock":
        return clock
    text = date.fromordinal(day).isoformat().removeprefix(f"{_ANY_YEAR:04}-")
    return f"{text} {clock}" if scale.endswith("clock") else text


def _period(words: Words, at: int) -> _Period | None:
    for read_first, read_second, joint in ((_date, _clock, ("at", ",")), (_clock, _date, ("on", ","))):
        if (one := read_first(words, at)) is None:
            continue
        other = read_second(words, one.end + 1) if one.end < len(words) and words[one.end] in joint else None
        if other is None or one.first != one.last or other.first != other.last:
            return one
        moment, day = one.first + other.first, other if one.scale == "clock" else one
        return _Period(moment, moment, f"{day.scale} and clock", other.end)
    return None


def _clock(words: Words, at: int) -> _Period | None:
    if not (match := _CLOCK.match(" ".join(words[at : at + 4]))):
        return None
    if match["half"] and not 1 <= int(match["hour"]) <= 12:
        return None
    hour = (
        int(match["hour"]) % 12 + 12 * (match["half"] == "pm") if match["half"] else int(match["hours"] or 12)
    )
    time = Fraction(60 * hour + int(match["minute"] or match["minutes"] or 0), 1440)
    return _Period(time, time, "clock", at + len(match[0].split()))


def _date(words: Words, at: int) -> _Period | None:
    text = " ".join(words[at : at + 8])
    if not (match := next(filter(None, (pattern.match(text) for pattern in _DATES)), None)):
        return None
    fields = match.groupdict()
    year, day = int(fields["year"] or _ANY_YEAR), int(fields.get("day") or 0)
    month = MONTHS.get(fields.get("month", "")) or int(fields.get("month") or 0)
    if "either" in fields and day <= 12 and day != month:
        if month <= 12:
            return None  # 01/02/2024 is in January or in February, by where it was written.
        day, month = month, day
    try:
        first = date(year, month if "month" in fields else 1, day if "day" in fields else 1)
        last = date(year, month or 12, day or monthrange(year, month or 12)[1])
    except ValueError:
        return None
    scale = "date" if fields["year"] else "day"
    return _Period(Fraction(first.toordinal()), Fraction(last.toordinal()), scale, at + len(match[0].split()))
