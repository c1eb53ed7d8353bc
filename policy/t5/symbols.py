"""Signs that T5's vocabulary lacks. It reads and writes them as words, which are then turned back."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from operator import eq
from typing import NamedTuple

from anyascii import anyascii

NAMES = {
    "<": "less than",
    "<=": "less than or equal to",
    "≤": "less than or equal to",
    "≥": "greater than or equal to",
    "≠": "not equal to",
    "≈": "approximately",
    "~": "approximately",
    "±": "plus or minus",
    "×": "times",
    "÷": "divided by",
    "→": "arrow",
    "^": "to the power",
    "²": "squared",
    "³": "cubed",
    "\\": "backslash",
    "`": "backtick",
    "{": "open brace",
    "}": "close brace",
}
"""Any other sign goes by its name in Unicode."""
SIGN = re.compile(r"<=|[<\\^`{}~]|[^\x00-\x7f]")
PUNCTUATION = frozenset(",.;:!?'\"-/()")
CONTEXT = 30
"""The characters on each side by which two uses of a name are told apart."""

Lacks = Callable[[str], bool]


class _Use(NamedTuple):
    """A place in a prompt where T5 read a sign's name."""

    before: str
    after: str
    written: str
    """What the prompt has there, with the spaces around it."""


def spelled_out(text: str, lacks: Lacks) -> str:
    return SIGN.sub(lambda sign: f" {name} " if (name := _name(sign[0], lacks)) else sign[0], text)


def restored(text: str, prompt: Sequence[str], lacks: Lacks) -> str:
    """Each name of a sign in the prompt becomes what the prompt has in the most similar surroundings."""
    names = {name for part in prompt for sign in SIGN.finditer(part) if (name := _name(sign[0], lacks))}
    if not names:
        return text
    named = re.compile(rf"\b({'|'.join(map(re.escape, sorted(names, key=len, reverse=True)))})\b")
    uses = [use for part in prompt for use in _uses(part, named, lacks)]
    pieces, position = list[str](), 0
    for match in named.finditer(text):
        before, after = _surroundings(text[: match.start()], text[match.end() :])
        fits = {
            use: _agreement(use.before, before) + _agreement(use.after, after)
            for name, use in uses
            if name == match[0]
        }
        written = max(fits, key=fits.__getitem__).written
        pieces += [text[position : match.start()].strip(), written]
        position = match.end()
    return " ".join("".join([*pieces, text[position:].strip()]).split())


def _uses(part: str, named: re.Pattern[str], lacks: Lacks) -> Iterator[tuple[str, _Use]]:
    """The signs, and then the names that the user wrote as words, which must stay words."""
    signs = [(name, sign) for sign in SIGN.finditer(part) if (name := _name(sign[0], lacks))]
    for name, match in [*signs, *((words[0], words) for words in named.finditer(part))]:
        left, right = part[: match.start()][-CONTEXT:], part[match.end() :][:CONTEXT]
        opening, closing = ("" if edge.strip() else " " for edge in (left[-1:], right[:1]))
        around = _surroundings(spelled_out(left, lacks), spelled_out(right, lacks))
        yield name, _Use(*around, opening + match[0] + closing)


def _surroundings(left: str, right: str) -> tuple[str, str]:
    """Both read outwards, without spaces."""
    return left.replace(" ", "")[::-1][:CONTEXT], right.replace(" ", "")[:CONTEXT]


def _agreement(first: str, second: str) -> int:
    return sum(takewhile(bool, map(eq, first, second)))


def _name(sign: str, lacks: Lacks) -> str:
    """Empty for what T5 reads well enough: its own characters, and those with a close one in ASCII."""
    # The tokenizer would turn "10²" into "102", and "<" is kept from it whatever its vocabulary.
    is_raised = unicodedata.decomposition(sign[0]).startswith("<super> 003")
    if not (sign[0] == "<" or is_raised or lacks(sign)):
        return ""
    if sign in NAMES:
        return NAMES[sign]
    category = unicodedata.category(sign)
    if category[0] == "S" or category == "No" or (category[0] == "P" and anyascii(sign) not in PUNCTUATION):
        return unicodedata.name(sign, "sign").lower().replace("-", " ").removeprefix("vulgar fraction ")
    return ""
