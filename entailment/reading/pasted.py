"""What comes along when text is copied from a web page, a chat or a terminal."""

import re
from pathlib import Path

from entailment.textfile import read_text

COLOUR = re.compile(r"\x1b\[[\d;]*m")
FENCED = re.compile(r"(\s*)```[\w-]*(\n(?:(?!```).*\n)*+)```\s*")


def read_pasted(path: Path) -> str:
    """The file's text without colour codes, or a code fence around all of it. Lines keep their numbers."""
    text = plain_spaces(COLOUR.sub("", read_text(path)))
    return fenced[1] + fenced[2] if (fenced := FENCED.fullmatch(text)) else text


def plain_spaces(text: str) -> str:
    """Files that were joined end to end also have byte-order marks inside."""
    return text.replace("\u00a0", " ").replace("\u202f", " ").replace("\ufeff", "")
