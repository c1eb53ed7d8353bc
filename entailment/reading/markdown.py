"""The paragraphs and tables of a text, read as Markdown. Headings, rules, comments and code are left out."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from entailment.reading.wrapping import STOP

PARSER = MarkdownIt().enable("table").disable(["code", "inline"])
"""People indent plain lists, so an indented line is not code."""
INLINE = MarkdownIt().disable(["html_inline", "autolink"])
FRONT_MATTER = re.compile(r"---\n[\w-]+:.*\n(?:.+\n)*?---\n")
QUOTE = re.compile(r"^(?:\s*>(?!\s*[=\d]))+ ?")
"""In "> 50% of the sea is dark", the sign is part of the sentence."""
TYPED_HEADING = re.compile(r"\s*+(?:(\*\*|__)[^*_]*[^*_.!?]\1:?\s*|#+[A-Z][^.!?]*)")
"""A line in bold, or "#Birds" without the space that Markdown asks for."""
ARITHMETIC = re.compile(r"(?<=\w)\*(?=\w)")
WITH_LINES = frozenset(("paragraph_open", "heading_open", "fence", "html_block", "tr_open"))

Numbered = tuple[int, str]


class Block(NamedTuple):
    lines: Sequence[Numbered] = ()
    """As the file has them, list markers included. A heading or a rule has none."""
    rows: Sequence[tuple[int, list[str]]] = ()
    """The cells of a table."""


def blocks(text: str) -> Iterator[Block]:
    if front := FRONT_MATTER.match(text):
        text = "\n" * front[0].count("\n") + text[front.end() :]
    source, tokens = list(enumerate(text.split("\n"), 1)), PARSER.parse(text)
    quotes, rows = 0, list[tuple[int, list[str]]]()
    for token, following in pairwise([*tokens, Token("end", "", 0)]):
        lines = source[slice(*token.map)] if token.map and token.type in WITH_LINES else []
        if quotes:
            lines = [(number, QUOTE.sub("", line)) for number, line in lines]
        match token.type:
            case "blockquote_open" | "blockquote_close":
                quotes += token.nesting
            case "paragraph_open":
                yield Block(_without_headings(lines))
            case "heading_open":
                yield Block(_above_heading(lines, source[lines[-1][0] : lines[-1][0] + 1]))
                yield Block()
            case "hr":
                yield Block()
            case "fence" if token.info.strip() in ("", "text", "txt"):
                yield Block(lines[1 : 1 + len(token.content.splitlines())])
            case "html_block" if not token.content.lstrip().startswith("<!--"):
                yield Block(lines)
            case "tr_open":
                rows.append((lines[0][0], []))
            case "th_open" | "td_open":
                rows[-1][1].append(following.content)
            case "table_close":
                yield Block(rows=rows)
                rows = []


def without_inline_markup(text: str) -> str:
    """The words of emphasis, code spans and links."""
    if not re.search(r"[*_`\[\\&]", text):
        return text
    # The parser would read "2*3*4" as emphasis. It turns NUL, which no text holds, into U+FFFD.
    (inline,) = INLINE.parseInline(ARITHMETIC.sub("\0", text))
    words = (child.content for child in inline.children or () if child.type in ("text", "code_inline"))
    return "".join(words).replace("\ufffd", "*").strip()


def _without_headings(lines: Sequence[Numbered]) -> list[Numbered]:
    """Those that the parser leaves in a paragraph, such as an underlined one straight after a list."""
    kept: list[Numbered] = []
    for number, line in lines:
        if "===" in line and not line.strip("= "):
            del kept[-1:]
        elif not TYPED_HEADING.fullmatch(line):
            kept.append((number, line))
    return kept


def _above_heading(lines: Sequence[Numbered], below: Sequence[Numbered]) -> Sequence[Numbered]:
    """Markdown makes a heading of all the lines over an underline. Here the last line at most is one.

    People also draw "---" between sentences, so a line over dashes must differ from the text around it.
    """
    if len(lines) < 2:
        return ()
    *above, title, underline = (line.strip() for _, line in lines)
    if "=" in underline or abs(len(underline) - len(title)) <= 2:
        return lines[:-2]
    if STOP.search(title) or (above and not STOP.search(above[-1])):
        return lines[:-1]
    following = "".join(line.rstrip() for _, line in below)
    is_rule = following[:1].isalpha() and not STOP.search(following) and len(title.split()) > 2
    return lines[:-1] if is_rule and len(underline) == 3 else lines[:-2]
