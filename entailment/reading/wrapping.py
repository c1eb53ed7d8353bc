"""Which line breaks of a paragraph lie inside a sentence.

Markdown joins all the lines of a paragraph, but a file with one sentence on each line is one paragraph too.
So a break ends a sentence unless the words, the stops or the margin show that it does not.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from entailment.reading.splitting import ends_sentence


def _words(words: str) -> frozenset[str]:
    return frozenset(words.split())


NEVER_LAST = _words("that the an and or but if because whether unless than which whose")
SELDOM_LAST = _words(
    "a of in on to by for from with as at into is are was were be has have can not no every all when "
    "believe believes think thinks say says said claims deny denies doubt doubts"
)
NEVER_FIRST = _words("of and or than which whose")
SELDOM_FIRST = _words("that but because unless until except only is are was were has have by with from not")
OPENERS = _words("The A An Every All Each Some No It This These They There If When")
"""With their capital, these begin a sentence."""
HYPHEN = re.compile(r"[a-z]-$")
INNER_STOP = re.compile(r"[a-z]{3}[.!?] [A-Z]")
STOP = re.compile(r"""[.!?;…。]["'”’)\]*_]{0,5}$""")
ABBREVIATION = 7
"""The characters of the longest that is looked up."""
MARGIN = 40
"""Text is seldom wrapped at fewer columns."""
SENTENCE_LINES = 6
"""In punctuated text, a stop comes at least this often on average."""


class Line(NamedTuple):
    number: int
    text: str
    """Without indentation and marker."""
    indent: int
    width: int
    is_item: bool
    paragraph: int


def unwrapped(lines: Sequence[Line]) -> list[Line]:
    """The lines of one paragraph or list item, each joined with those that continue it."""
    if len(lines) == 1:
        return list(lines)
    paragraph = _Paragraph(lines)
    groups = [[lines[0]]]
    for index, line in enumerate(lines[1:]):
        if paragraph.continues(index, groups[-1][0]):
            groups[-1].append(line)
        else:
            groups.append([line])
    return [joined(group) if group[1:] else group[0] for group in groups]


def joined(lines: Sequence[Line]) -> Line:
    texts = (line.text if HYPHEN.search(line.text[-2:]) else f"{line.text} " for line in lines)
    return lines[0]._replace(text="".join(texts).rstrip())


def last_word(text: str) -> str:
    return text.rpartition(" ")[2]


class _Paragraph:
    def __init__(self, lines: Sequence[Line]) -> None:
        self.lines = lines
        self.stopped = [bool(STOP.search(line.text[-6:])) for line in lines]
        self.width = max(line.width for line in lines)
        stops = sum(stopped or ". " in line.text for line, stopped in zip(lines, self.stopped, strict=True))
        self.last_stop = max((index for index, stopped in enumerate(self.stopped) if stopped), default=-1)
        self.is_punctuated = stops * SENTENCE_LINES >= len(lines) or (
            self.stopped[-1] and len(lines) <= 2 * SENTENCE_LINES
        )
        self.is_capitalised = 2 * sum(line.text[0].isupper() for line in lines) >= len(lines)
        self.is_comma_list = len(lines) > 2 and all(line.text.endswith(",") for line in lines[:-1])
        open_ends = [index for index, stopped in enumerate(self.stopped[:-1]) if not stopped]
        is_filled = bool(open_ends) and 4 * sum(map(self._is_full, open_ends)) >= 3 * len(open_ends)
        is_column = len(lines) > 2 and all(line.text[0].isupper() for line in lines)
        self.has_margin = is_filled and not is_column and (self.width >= MARGIN or len(open_ends) > 2)

    def continues(self, index: int, start: Line) -> bool:
        """Whether the line after `index` goes on with the text that began on the line `start`."""
        line, following = self.lines[index], self.lines[index + 1]
        last, first = last_word(line.text), following.text.partition(" ")[0]
        loses_capital = start.text[0].isupper() and first.islower()
        if start.is_item and following.indent > start.indent:
            return True
        if self.stopped[index]:
            return last.endswith(".") and first not in OPENERS and self._is_cut(last, first, loses_capital)
        if last.endswith(":"):
            return False
        if last.endswith(","):
            return not self.is_comma_list
        if last.lower() in NEVER_LAST or first in NEVER_FIRST:
            return True
        if first in OPENERS or (following.text.endswith(":") and not first.islower()):
            return False
        if start.is_item and len(self.lines) <= SENTENCE_LINES:
            return True
        dangles = last in SELDOM_LAST or first in SELDOM_FIRST or bool(HYPHEN.search(last[-2:]))
        if self.is_punctuated and index < self.last_stop:
            is_wrapped = (self.has_margin and self._is_full(index)) or following.indent > start.indent
            return is_wrapped or dangles or loses_capital or bool(INNER_STOP.search(line.text))
        is_last_word = len(self.lines) == 2 and first == following.text
        return dangles and ((loses_capital and self.is_capitalised) or is_last_word)

    def _is_full(self, index: int) -> bool:
        """The next line's first word would not have fitted."""
        word = self.lines[index + 1].text.partition(" ")[0]
        return self.lines[index].width + 1 + len(word) > 0.9 * self.width

    def _is_cut(self, last: str, first: str, loses_capital: bool) -> bool:
        """After a stop. "Dr." never ends a sentence, while "U.S." and "C." do unless the text is wrapped."""
        if len(last) > ABBREVIATION:
            return False
        if first.islower():
            is_prose = self.has_margin or self.is_capitalised
            return is_prose and (loses_capital or self.has_margin) and not ends_sentence(last, "5")
        return not ends_sentence(last, "The") or (self.has_margin and not ends_sentence(last, first))
