"""A word's other forms: from lemminflect for real words, by the regular rules for coined ones."""

import re
import threading
from functools import lru_cache

import lemminflect

loading = threading.Lock()
"""lemminflect builds its tables at first use, with no lock of its own."""


@lru_cache(maxsize=1 << 16)
def lemmas(word: str) -> dict[str, tuple[str, ...]]:
    """For each part of speech. A coined word or a name has none."""
    if not (word.isalpha() and word.islower()):
        return {}
    with loading:
        return lemminflect.getAllLemmas(word)


def forms(word: str) -> list[str]:
    """The word itself, and then its inflections. A coined word has only a singular and a plural."""
    if not (word.isalpha() and word.isascii() and len(word) > 1):
        return [word]
    if not (known := lemmas(word)):
        return [word, without_s(word) if re.search(r"..[^isu]s$", word) else with_s(word)]
    with loading:
        tables = [lemminflect.getAllInflections(one, part) for part, own in known.items() for one in own]
    found = {form for table in tables for spellings in table.values() for form in spellings}
    return [word, *sorted(filter(str.isalpha, found - {word}))]


def with_s(word: str) -> str:
    return re.sub(r"(?<=[^aeiou])y$", "ie", word) + ("es" if re.search(r"(?:[sxz]|[cs]h)$", word) else "s")


def without_s(word: str) -> str:
    return re.sub(
        r"(?<=ss|us|is|as|ch|sh|zz)es$|(?<=x)es$|(?<=[^s])s$", "", re.sub(r"(?<=..)ies$", "y", word)
    )
