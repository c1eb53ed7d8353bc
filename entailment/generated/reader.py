"""From a sentence back to its statement, by running the templates in reverse over one lexicon."""

import re
from collections.abc import Iterator
from functools import cache

from entailment.generated.grammar import Slot, templates
from entailment.generated.lexicon import Lexicon
from entailment.generated.statement import COMPOUNDS, OPERATORS, Statement, is_negated, sort_of

type Tokens = tuple[str, ...]
type Pattern = tuple[Tokens | Slot, ...]

MAX_TOKENS = 80
"""No wording is this long, and reading takes time that grows with the cube of the length."""
SIGNATURES: dict[str, tuple[str, ...]] = {
    "all": ("property", "property"),
    "some": ("property", "property"),
    "if": ("clause", "clause"),
    "iff": ("clause", "clause"),
    "is": ("name place part", "property"),
    "mutual": ("relation",),
    "implies": ("relation", "relation"),
    "may": ("action",),
    "must": ("action",),
    "to": ("relation", "name"),
    "toa": ("relation", "property"),
    "toevery": ("relation", "property"),
    "in": ("place",),
    "lives": ("place",),
    "partof": ("part",),
    "more": ("comparative", "name"),
    "less": ("comparative", "name"),
    "later": ("date", "date"),
    "earlier": ("date", "date"),
} | dict.fromkeys(OPERATORS, ("amount date", "value"))
"""The sorts that each argument may have."""
WHOLE_STATEMENTS = ("all", "some", "if", "iff", "is", "mutual", "implies")


def tokens(text: str) -> Tokens:
    """Case, spacing and punctuation do not count, but a currency does."""
    return tuple(re.findall(r"\w+|[$£€]", text.casefold()))


class Reader:
    """It knows the wordings of all three splits."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._patterns = _patterns(lexicon.people)
        self._words: dict[tuple[str, Tokens], list[Statement]] = {}
        for symbol, word in lexicon.words.items():
            for role, text in word.items():
                self._words.setdefault((role, tokens(text)), []).append(symbol)

    def readings(self, text: str) -> list[Statement]:
        """Every statement that can be worded so."""
        said = tokens(text)
        if len(said) > MAX_TOKENS:
            return []
        present = set(said)
        usable = {
            role: [(construct, pattern) for construct, pattern, needs in options if needs <= present]
            for role, options in self._patterns.items()
        }

        @cache
        def phrases(role: str, start: int, end: int) -> list[Statement]:
            found = list(self._words.get((role, said[start:end]), []))
            for construct, pattern in usable.get(role, []):
                for arguments in matches(pattern, start, end):
                    if statement := _built(construct, arguments):
                        found.append(statement)
            return list(dict.fromkeys(found))

        def matches(pattern: Pattern, start: int, end: int) -> Iterator[dict[int | None, Statement]]:
            if not pattern:
                if start == end:
                    yield {}
                return
            part, rest = pattern[0], pattern[1:]
            if not isinstance(part, Slot):
                if start + len(part) <= end and said[start : start + len(part)] == part:
                    yield from matches(rest, start + len(part), end)
                return
            for middle in range(start + 1, end) if rest else [end]:
                if rest and not isinstance(rest[0], Slot) and said[middle] != rest[0][0]:
                    continue
                for phrase in phrases(part.role, start, middle):
                    argument = ("not", phrase) if part.sign == "-" else phrase
                    if part.admits(argument):
                        for others in matches(rest, middle, end):
                            if others.get(part.argument, argument) == argument:
                                yield others | {part.argument: argument}

        return phrases("sentence", 0, len(said))


def _built(construct: str, found: dict[int | None, Statement]) -> Statement | None:
    if construct == "any":
        return found[None]
    arguments = [found[position] for position in range(len(found))]
    sorts = [_sort(argument) for argument in arguments]
    if construct in SIGNATURES:
        fits = all(
            sort in allowed.split() for sort, allowed in zip(sorts, SIGNATURES[construct], strict=True)
        )
    else:
        # Compounds are never nested, because English would leave their grouping open.
        nested = any((one[1] if is_negated(one) else one)[0] in COMPOUNDS for one in arguments)
        fits = set(sorts) in ({"property"}, {"clause"}) and not nested
    return (construct, *arguments) if fits else None


def _sort(statement: Statement) -> str:
    if isinstance(statement, str):
        return "property" if sort_of(statement) == "kind" else sort_of(statement)
    if statement[0] in SIGNATURES:
        return "clause" if statement[0] in WHOLE_STATEMENTS else "property"
    return _sort(statement[1])


@cache
def _patterns(people: bool) -> dict[str, list[tuple[str, Pattern, set[str]]]]:
    """By role: each template's construct, its parts, and the tokens that a sentence must hold to match it."""
    found: dict[str, dict[tuple[str, Pattern], set[str]]] = {}
    for (construct, role), options in templates(people).items():
        for template in options:
            parts = (part if isinstance(part, Slot) else tokens(part) for part in template.parts)
            pattern = tuple(part for part in parts if part)
            needs = {token for part in pattern if not isinstance(part, Slot) for token in part}
            found.setdefault(role, {})[construct, pattern] = needs
    return {role: [(*key, needs) for key, needs in options.items()] for role, options in found.items()}
