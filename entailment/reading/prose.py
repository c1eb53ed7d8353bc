"""The sentences of a text: one on each line, in lists, or in paragraphs."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from entailment.reading.leads import is_label
from entailment.reading.markdown import Numbered, blocks, without_inline_markup
from entailment.reading.markers import marker_ends
from entailment.reading.splitting import split_sentences
from entailment.reading.tables import SENTENCES, select
from entailment.reading.wrapping import (
    NEVER_LAST,
    SELDOM_LAST,
    STOP,
    Line,
    joined,
    last_word,
    unwrapped,
)

NUMBER = re.compile(r"\s*(\d{1,6})\.\s")
VERB = re.compile(r"\b(?:is|are|was|were|has|have|can)\b")


def sentences_in(text: str, name: str, *, is_markdown: bool) -> list[Numbered]:
    """Each after its line number. Only in a Markdown file are `*` and `_` emphasis."""
    parsed = list(blocks(text))
    written = [[(number, line) for number, line in block.lines if line.strip()] for block in parsed]
    ends = iter(_marker_ends([line for lines in written for line in lines]))
    paragraphs = [[_line(*line, next(ends), index) for line in lines] for index, lines in enumerate(written)]
    found: list[Numbered] = []
    section: list[Line] = []
    for index, (block, lines) in enumerate(zip(parsed, paragraphs, strict=True)):
        if not _is_title(lines, paragraphs[index + 1 : index + 3], is_first=index == 0):
            own = [line for item in _items(lines) for line in unwrapped(item)]
            if section and own and _spans_blank_line(section[-1], own[0]):
                own[0] = joined([section.pop(), own[0]])
            section += own
        if not lines or index == len(parsed) - 1:
            found += _sentences(section, is_markdown)
            section = []
        for number, (cell,) in select(block.rows, SENTENCES, name) if block.rows else ():
            found.append((number, without_inline_markup(cell) if is_markdown else cell))
    return found


def _marker_ends(lines: Sequence[Numbered]) -> list[int]:
    """In "born in⏎1990. He", the number ends a wrapped sentence: no line counts up to it or on from it."""
    ends = marker_ends([line for _, line in lines])
    numbers = {n: int(match[1]) for n, end in enumerate(ends) if end and (match := NUMBER.match(lines[n][1]))}
    counted = set(numbers.values())
    for index, value in numbers.items():
        if index and value > 1 and counted.isdisjoint((value - 1, value + 1)):
            number, above = lines[index - 1]
            if number + 1 == lines[index][0] and index - 1 not in numbers and above.rstrip()[-1].isalpha():
                ends[index] = 0
    return ends


def _line(number: int, written: str, marker_end: int, paragraph: int) -> Line:
    text, indent = written[marker_end:].strip(), len(written) - len(written.lstrip())
    return Line(number, text or written.strip(), indent, len(written.rstrip()), bool(marker_end), paragraph)


def _items(lines: Sequence[Line]) -> Iterator[Sequence[Line]]:
    """The parser knows only Markdown's markers, so one paragraph may hold a list of "a)", "b)" and "c)"."""
    start = 0
    for index, line in enumerate(lines):
        if index and (line.is_item or (index == 1 and SENTENCES.names(lines[0].text))):
            yield lines[start:index]
            start = index
    if lines:
        yield lines[start:]


def _spans_blank_line(above: Line, below: Line) -> bool:
    is_inside_item = above.is_item and below.indent > above.indent and below.text[0].islower()
    is_open = last_word(above.text) in NEVER_LAST or (is_inside_item and above.text[-1].isalpha())
    return is_open and not below.is_item


def _is_title(lines: Sequence[Line], after: Sequence[Sequence[Line]], is_first: bool) -> bool:
    """A line that stands alone without a stop, above a list or above a text whose sentences have one."""
    if len(lines) != 1 or lines[0].is_item or not (below := [line for own in after for line in own[:50]]):
        return False
    title = lines[0].text
    if STOP.search(title[-6:]) or title.endswith((":", ",")) or last_word(title) in NEVER_LAST | SELDOM_LAST:
        return False
    is_list = len(below) > 1 and below[0].is_item
    is_text = is_first and len(after[0]) > 1 and bool(STOP.search(after[0][-1].text))
    return (is_list or is_text) and not VERB.search(title) and is_label(title)


def _sentences(lines: Sequence[Line], is_markdown: bool) -> Iterator[Numbered]:
    """A line that introduces others is no sentence. Unless it is a mere label, it is put in front of each."""
    leads: list[tuple[str, int]] = []
    for index, line in enumerate(lines):
        text = without_inline_markup(line.text) if is_markdown else line.text
        while leads and index >= leads[-1][1]:
            leads.pop()
        sentences = [f"{leads[-1][0]} {one}" if leads else one for one in split_sentences(text)]
        if index + 1 < len(lines) and _introduces(sentences[-1], line, lines[index + 1]):
            if not is_label(lead := sentences.pop()):
                leads.append((_as_opening(lead, lines[index + 1]), _end_of_scope(lines, index)))
        elif text.endswith(":") or (not index and SENTENCES.names(text)):
            sentences.pop()
        for sentence in sentences:
            yield line.number, sentence


def _end_of_scope(lines: Sequence[Line], index: int) -> int:
    """The index after the list, or else the paragraph, that the line at `index` introduces."""
    lead, end = lines[index], index + 1
    while end < len(lines) and (lines[end].indent > lead.indent or lines[end].is_item > lead.is_item):
        end += 1
    if end == index + 1:
        rest = takewhile(lambda line: line.paragraph == lines[index + 1].paragraph, lines[index + 2 :])
        return index + 2 + len(list(takewhile(lambda line: not line.text.endswith(":"), rest)))
    return end


def _introduces(sentence: str, line: Line, following: Line) -> bool:
    is_above_list = following.is_item and (not line.is_item or following.indent > line.indent)
    return sentence.endswith(":") or (is_above_list and last_word(sentence) in NEVER_LAST)


def _as_opening(lead: str, following: Line) -> str:
    """Without its colon, where what follows finishes it."""
    words = lead.removesuffix(":").rstrip()
    last, is_fragment = last_word(words), " " not in following.text
    is_open = last in NEVER_LAST or (following.text[0].islower() and (last in SELDOM_LAST or is_fragment))
    return words if is_open else f"{words}," if words.lower().startswith(("if ", "when ")) else lead
