"""Columns of sentences, from a table as a spreadsheet saves it or a person types it."""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from entailment.errors import InputError, require
from entailment.reading.markers import without_markers

DELIMITERS = "\t;,"
DECLARATION = re.compile(r'\s*"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
"""Excel's way to name the delimiter."""
ROW_ID = re.compile(r"\s*(?:[(\[]?(?:[A-Za-z_#-]{0,8}\d+(?:\.\d+)*|[A-Za-z](?=[.)]))[.:)\]]?|[-*•])\s*")
PROSE = re.compile(r"(?:\S+\s+){5}\S|\S\s+\S+\s*[.!]\s*$|\b(?:is|are|were|has|have|can|and)\s+\w")
"""What a sentence has, and a heading has not."""
LABEL = re.compile(
    r"(?i)(?:\w+ )?(?:premise|conclusion|hypothesis|sentence|statement|text|claim|evidence)s?(?: \S*[^\s.])?"
)
HEADER_ROWS = 12
"""A header is looked for this far down, below any title."""

Row = tuple[int, list[str]]
"""A line number and cells."""


@dataclass(frozen=True)
class Columns:
    headings: tuple[str, ...]
    """For each wanted column, a pattern of what it may be called, in lower case and without spaces."""
    advice: str
    """What a user should do when the columns cannot be told."""

    def names(self, cell: str) -> bool:
        return any(re.fullmatch(heading, _key(cell)) for heading in self.headings)

    def find(self, cells: Sequence[str]) -> list[list[int]]:
        """For each wanted column, the cells that name it."""
        keys = [_key(cell) for cell in cells]
        return [[n for n, key in enumerate(keys) if re.fullmatch(one, key)] for one in self.headings]

    def is_header(self, cells: Sequence[str]) -> bool:
        """The line "Text, sound and pictures are media" is none, though its first word is a heading."""
        return all(self.find(cells)) and not any(PROSE.search(cell[:200]) for cell in cells)


SENTENCES = Columns(
    ("(fact|sentence|statement|premise)s?|text",),
    "Quote sentences with commas, and give several columns a header that calls one 'fact'.",
)
_SIDE = "(sentence|sent|text|statement|phrase|s)"
PAIRS = Columns(
    (f"premises?|{_SIDE}[1a]|first{_SIDE}?", f"conclusions?|hypothes[ie]s|{_SIDE}[2b]|second{_SIDE}?"),
    "Put a tab between the premise and the conclusion, or add a header that calls them so.",
)


def read_table(text: str, columns: Columns, name: str, delimiters: str = DELIMITERS) -> list[Row]:
    """The wanted cells of each row, without markers."""
    if declared := DECLARATION.match(text):
        delimiter, text = declared[1], "\n" * declared[0].count("\n") + text[declared.end() :]
    else:
        delimiter = _by_header(text, columns, delimiters) or _by_shape(text, columns, delimiters)
    rows = select(_rows(text, delimiter, name), columns, name)
    if rows and delimiter == ",":
        _check_commas(text.split("\n"), [number for number, _ in rows], columns, name)
    return rows


def is_table(text: str) -> bool:
    """Whether a text whose name does not say so holds a table of sentences."""
    lines = _top(text)
    if DECLARATION.match(text) or _by_header(text, SENTENCES, DELIMITERS):
        return True
    has_ids = all(re.match(r'"?[A-Za-z_-]{0,8}\d+"?[,;]"?[^\W\d]', line) for line in lines[1:])
    has_tabs = all("\t" in line for line in without_markers(lines))
    quoted = [bool(re.fullmatch(r'"(?:[^"]|"")+"', line)) for line in lines]
    is_column = any(quoted) and all(own or "," not in line for own, line in zip(quoted, lines, strict=True))
    return len(lines) > 1 and (has_ids or is_column or has_tabs)


def select(rows: Sequence[Row], columns: Columns, name: str) -> list[Row]:
    """The wanted cells of the rows below the header, or of all rows if there is none."""
    count = len(columns.headings)
    headers = [n for n, (_, cells) in enumerate(rows[:HEADER_ROWS]) if columns.is_header(cells)]
    # A title such as "Facts" may stand above the header, which then has several cells.
    at = max(headers, key=lambda n: _filled(rows[n][1]) > 1, default=None)
    if at is None:
        rows = _below_title(rows, columns, name)
        has_ids = any(_filled(cells) > count for _, cells in rows) and all(
            ROW_ID.fullmatch(cells[0]) or not cells[0].strip() for _, cells in rows
        )
        # "1,000 people live here" has no id.
        has_ids = has_ids and not all(re.match(r"\d{3}\b", "".join(cells[1:2])) for _, cells in rows)
        width, wanted = count + has_ids, list(range(has_ids, count + has_ids))
    else:
        above, (number, header), rows = rows[:at], rows[at], rows[at + 1 :]
        require(
            _filled(header) > 1 or not any(cells[0].rstrip().endswith(".") for _, cells in above),
            f"{name}, line {number} looks like a header, but has sentences above it. Move it to the top.",
        )
        # Tables that were joined end to end repeat their header.
        rows = [
            row for row in rows if row[1] != header and not (len(row[1]) == 1 and columns.is_header(row[1]))
        ]
        found = columns.find(header)
        require(
            all(len(own) == 1 for own in found),
            f"{name}, line {number}: several columns could hold the same sentences. Rename all but one.",
        )
        width, wanted = len(header), [own[0] for own in found]
    for number, cells in rows:
        if len(cells) <= max(wanted) or _filled(cells) > width:
            raise InputError(
                f"{name}, line {number}: expected {width} column(s) and found {_filled(cells)}. "
                + columns.advice
            )
    cleaned = [without_markers([one_line(cells[n]) for _, cells in rows]) for n in wanted]
    return [(number, list(cells)) for (number, _), *cells in zip(rows, *cleaned, strict=True)]


def one_line(text: str) -> str:
    return " ".join(line.strip() for line in text.split("\n")) if "\n" in text else text


def _check_commas(lines: Sequence[str], numbers: Sequence[int], columns: Columns, name: str) -> None:
    """Under a header without spaces after its commas, a comma with one stands inside a sentence."""
    header = next((line for line in reversed(lines[: numbers[0] - 1]) if line.strip(", ")), ", ")
    for number in numbers if ", " not in header else ():
        if '"' not in lines[number - 1] and re.search(r"[a-z]{2}, [a-z]", lines[number - 1]):
            raise InputError(
                f"{name}, line {number}: a comma seems to stand inside a sentence. {columns.advice}"
            )


def _below_title(rows: Sequence[Row], columns: Columns, name: str) -> Sequence[Row]:
    """Without a known header, a first row that is no data is left out if that is plain, else refused."""
    while len(rows) > 1 and _is_title(rows[0], rows[1], len(columns.headings)):
        rows = rows[1:]
    if len(rows) > 1:
        number, first = rows[0][0], [cell.strip() for cell in rows[0][1] if cell.strip()]
        are_words = all(" " not in cell for cell in first) and all(" " in "".join(c) for _, c in rows[1:])
        are_lettered = len(first) > 1 and all(re.fullmatch(r"\w+[ _][\dAB]", cell) for cell in first)
        are_labels = all(LABEL.fullmatch(cell) for cell in first)
        require(
            not (are_words or are_lettered or are_labels or any(map(columns.names, first[1:]))),
            f"{name}, line {number} looks like a header, but does not name the columns. {columns.advice}",
        )
    return rows


def _is_title(row: Row, following: Row, count: int) -> bool:
    (number, cells), title = row, row[1][0].strip()
    if _filled(cells) > 1 or title.endswith("."):
        return False
    is_apart = following[0] > number + 1 or "".join(following[1]).rstrip().endswith(".")
    return (
        title.startswith("# ")
        or title.endswith(":")
        or (_filled(following[1]) > 1 and is_apart and count > 1)
    )


def _by_header(text: str, columns: Columns, delimiters: str) -> str:
    """The delimiter by which one of the first rows is a header of several columns."""
    lines = _top(text)
    for line, below in zip(lines, [*lines[1:], ""], strict=False):
        for delimiter in sorted(delimiters, key=line.count, reverse=True):
            cells = line.split(delimiter)
            # With spaces after its commas, a line is a header only if the next has as many cells.
            fits = delimiter + " " not in line or _bare(below).count(delimiter) == len(cells) - 1
            if len(cells) > 1 and (not below or (delimiter in below and fits)) and columns.is_header(cells):
                return delimiter
    return ""


def _by_shape(text: str, columns: Columns, delimiters: str) -> str:
    """The delimiter that most lines have. In a sentence, a space follows a comma or a semicolon."""
    lines = [_bare(line) for line in _top(text, 200)]
    is_wide = len(columns.headings) > 1
    if is_wide and any("\t" in line.strip() for line in lines):
        return "\t"
    # In "If it rains, the street is wet", the capital shows that the comma stands inside one sentence.
    for pattern in ("{0}(?! )", "^[^A-Z].*{0}|{0} +[^a-z ]") if is_wide else (r"{0}\S",):
        for delimiter in delimiters:
            if 2 * sum(bool(re.search(pattern.format(delimiter), line)) for line in lines) > len(lines):
                return delimiter
    return ";" if is_wide else delimiters[-1]


def _rows(text: str, delimiter: str, name: str) -> list[Row]:
    """Where tabs separate, a stray quotation mark is text, and cannot swallow the lines after it."""
    lines = [f"{line}\n" for line in text.split("\n")]
    reader = csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=True)
    try:
        rows = [(reader.line_num, cells) for cells in reader]
    except csv.Error as error:
        if delimiter != "\t":
            raise InputError(
                f"{name}, line {reader.line_num}: {error}. Is a quotation mark left open?"
            ) from error
        rows = []
    if delimiter == "\t" and (not rows or any("\t" in cell for _, cells in rows for cell in cells)):
        rows = [(number, line.rstrip("\n").split("\t")) for number, line in enumerate(lines, 1)]
    return [(number, cells) for number, cells in rows if _filled(cells)]


def _top(text: str, count: int = HEADER_ROWS) -> list[str]:
    """The first lines that are not blank, cut short so that a huge one costs nothing."""
    lines = (line[0].rstrip(" ")[:10_000] for line in re.finditer(r".+", text))
    return list(islice(filter(str.strip, lines), count))


def _bare(line: str) -> str:
    """With a placeholder for each quoted cell, whose delimiters do not count."""
    return re.sub(r'"[^"]*"', "_", line)


def _filled(cells: Sequence[str]) -> int:
    """The number of cells up to the last that holds something."""
    return next((n for n in range(len(cells), 0, -1) if cells[n - 1].strip()), 0)


def _key(cell: str) -> str:
    return re.sub(r"""[\s_"*:#-]""", "", cell[:100].lower())
