"""Lines that introduce others. A mere label is left out, and any other line stays in front of each."""

import re
from itertools import pairwise

from entailment.negations import NEGATIONS

ANNOUNCES = re.compile(
    r"\b(?:facts?|premises|rules|statements|following|here|known?|assume|suppose|given)\b", re.IGNORECASE
)
"""A line such as "We know that:" asserts what follows it."""
QUALIFIES = re.compile(
    rf"n['’]t\b|\b(?:{'|'.join(NEGATIONS)}|cannot|false|untrue|wrong\w*|incorrect|myths?|misconceptions?|lies"
    r"|mistak\w+|rumou?rs?|doubt\w*|unknown|unproven|if|when|unless|whether|either|one of|some of|may|might"
    r"|claim(?:s|ed)? that|says?|said|believe\w*|thinks?|thought)\b",
    re.IGNORECASE,
)
"""With one of these, it does not."""
BEFORE_NOUN = frozenset(("a", "an", "the", "of", "about", "on", "for", "in", "and", "my", "our"))


def is_label(line: str) -> bool:
    """Whether it names what follows, as "Birds of prey" does, and says nothing itself."""
    if QUALIFIES.search(line):
        return False
    return bool(ANNOUNCES.search(line)) or not _may_have_verb(line)


def _may_have_verb(line: str) -> bool:
    words = re.findall(r"\w+", line)
    later = [word for before, word in pairwise(words) if before.lower() not in BEFORE_NOUN]
    if not later or (len(later) > 1 and all(word[0].isupper() or word in BEFORE_NOUN for word in words)):
        return False

    import lemminflect  # Its tables take a moment to load, and few files need them.

    return any(parts.keys() & {"VERB", "AUX"} for parts in map(lemminflect.getAllLemmas, later))
