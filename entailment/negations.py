"""The words that negate. Every part that looks for a negation takes them from here."""

DENIALS = ("no", "not", "never")
"""With one of these more or less, a sentence says the opposite."""
NEGATIONS = frozenset((*DENIALS, "none", "nobody", "nothing", "nowhere", "neither"))
NEAR_NEGATIONS = frozenset(("without", "hardly", "scarcely", "barely", "rarely", "seldom"))
"""They deny nothing outright, but turn the direction of inference as a negation does."""
