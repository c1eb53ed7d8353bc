"""Bullets, numbers and labels in front of a sentence, which are no part of it."""

import re
from collections.abc import Sequence

from entailment.reading.pasted import plain_spaces

NAMED = r"(?i:sent(?:ence)?|fact|premise|statement|rule|step|claim|triple)"
CERTAIN = re.compile(
    rf"""\s*+(?:
        [•●○◦▪■□‣⁃·➢➤►▶✓✔☐☑\uf0b7\uf0a7]
        | (?: [-*–—](?!\s+\d) | \+(?=\s+(?:[A-Z]|\[)) | \[[ xX]?\]
            | \(?\d{{1,6}}(?:\.\d{{1,3}})*(?:[.)]|\.\)) | \[\d{{1,6}}\] | \#\d{{1,6}}[.:)]
            | \(?(?:[a-zA-Z]|[ivx]{{2,5}}|[IVX]{{2,5}})\) | (?:[ivx]{{2,5}}|[IVX]{{2,5}})\.
            | (?:[a-z]\.|1\.1)(?=\s+[A-Z][a-z ])
            | (?:[a-zA-Z]\.|1\.1)(?=\s+(?i:an?|the|every|all)\s)
            | {NAMED}(?:\s?\#?\d{{1,6}}(?:[.:)]|\s[-–—])|\s[A-Z]:)
            | \(?[FPRS]\d{{1,6}}[:)] | (?i:facts?|premises?):
        )\s
    )""",
    re.VERBOSE,
)
"""A marker that can be nothing else."""
USUAL = re.compile(
    r"""\s*+(?:
        (?: [-*+–—] | \(?\d{1,6}[.):] | \d{1,6}(?=\t) | \[\d{1,6}\] | \(?[a-z]\) | [FPRS]\d{1,6}\. )
        (?:\s|(?=[^\W\d]))
        | \d{1,6}(?:\s[-–—]|(?:\.\d{1,3})+)\s(?=\s*[A-Z][a-z ])
    )""",
    re.VERBOSE,
)
"""One that might be part of its sentence ("- 40 degrees", "-e"), unless most lines have a marker."""
COUNTED = re.compile(
    r"\s*+(?:([a-zA-Z]|(?i:ii|iv|ix))[.:]|(\d{1,3}(?:\.\d{1,3})+))\s++(?!(?:is|are|equals|plus|times)\b)"
)
"""One that might be an initial or a decimal ("E. coli", "1.5 litres"), unless the lines count up."""
ROMAN = {"i": "ii", "iv": "v", "ix": "x"}
"""The neighbours among which a numeral is a single letter."""
REACH = 30
"""The most lines between two items of one list."""


def without_markers(sentences: Sequence[str]) -> list[str]:
    """One for each, in order. They are judged together, because a list shows in its neighbours."""
    ends = marker_ends(sentences)
    return [plain_spaces(sentence[end:]).strip() for sentence, end in zip(sentences, ends, strict=True)]


def marker_ends(lines: Sequence[str]) -> list[int]:
    """Where the text of each line begins, or 0 for a line without a marker."""
    ends = [match.end() if (match := CERTAIN.match(line)) else 0 for line in lines]
    for index, end in _counted(lines).items():
        ends[index] = ends[index] or end
    usual = [
        end or (match.end() if (match := USUAL.match(line)) else 0)
        for line, end in zip(lines, ends, strict=True)
    ]
    if marked := sum(map(bool, usual)):
        # Indented lines continue an item and a line with a final colon introduces one, so neither counts.
        others = sum(
            not end and bool(line[:1].strip()) and not line.rstrip().endswith(":")
            for line, end in zip(lines, usual, strict=True)
        )
        ends = usual if marked > max(1, others) else ends
    return [end and _after_inner_markers(line, end) for line, end in zip(lines, ends, strict=True)]


def _after_inner_markers(line: str, end: int) -> int:
    """An item may have several, as in "- [x] Fact 1: Ice melts"."""
    while match := CERTAIN.match(line, end):
        end = match.end()
    return end


def _counted(lines: Sequence[str]) -> dict[int, int]:
    """The marker's end, by line, for the lines that count a, b, c or i, ii or 1.1, 1.2, 2.1."""
    found: dict[int, int] = {}
    expected: dict[str, tuple[int, int]] = {}
    for index, line in enumerate(lines):
        if not (match := COUNTED.match(line)):
            continue
        label = match[1] or match[2]
        before, before_end = expected.pop(label, (-REACH - 1, 0))
        if continues := index - before <= REACH:
            found |= {before: before_end, index: match.end()}
        if continues or label in ("a", "A") or label.lower() in ROMAN or label.endswith(".1"):
            expected |= dict.fromkeys(_successors(label), (index, match.end()))
    return found


def _successors(label: str) -> list[str]:
    if label[0].isdigit():
        parts = label.split(".")
        raised = [".".join([*parts[:depth], str(int(part) + 1)]) for depth, part in enumerate(parts)]
        return [*raised, *(f"{one}.1" for one in (label, *raised))]
    roman = ROMAN.get(label.lower(), "")
    return [roman.upper() if label.isupper() else roman, chr(ord(label[0]) + 1)]
