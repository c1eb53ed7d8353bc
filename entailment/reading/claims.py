"""The claims in a sentence of someone's reasoning: its reasons, and last what it draws from them."""

import re

PREAMBLE = re.compile(
    r"^(?:(?:so|now|and|then|thus|therefore|hence|first|next|finally|also),? )*"
    r"(?:(?:(?:we|i) (?:also |now |already )?(?:know|are told|are given|see|have|can (?:say|infer|deduce))"
    r"|it is (?:also )?(?:given|stated|known)|the (?:facts?|premises?|context) (?:says?|states?)) that "
    r"|(?:from|by|according to|using|based on|given) (?:this|that|the above|the given information"
    r"|(?:the )?(?:facts?|rules?|premises?|steps?)(?:,? (?:and )?\d+)*), )*",
    re.IGNORECASE,
)
REASON_FIRST = re.compile(
    r"(?:since|because(?! of)|given that) (.+), (?:then )?(?!and )([^,]+)", re.IGNORECASE
)
INFERENCE = re.compile(
    r"[,;] (?:and )?(?:so(?! that| long| as| is| are| do)|therefore|thus|hence|which means(?: that)?),? ",
    re.IGNORECASE,
)
REASON_LAST = re.compile(r"(.+), (?:since|because(?! of)) (.+)", re.IGNORECASE)
RULE = re.compile(r"\b(?:if|unless|when|whenever|not (?:true|the case)|false|that)\b", re.IGNORECASE)
"""These may reach over the whole sentence, which then asserts none of its parts."""
CLAUSE_WORDS = 2


def claims_of(sentence: str) -> list[str]:
    """Each of "since A, B", "A, so B" and "B, because A" gives A and B. Any other sentence gives itself."""
    text = PREAMBLE.sub("", sentence) or sentence
    if match := REASON_FIRST.fullmatch(text):
        parts = [match[1], match[2]]
    elif match := REASON_LAST.fullmatch(text):
        parts = [] if RULE.search(match[1]) else [match[2], match[1]]
    else:
        parts = INFERENCE.split(text)
        parts = [] if RULE.search(parts[0]) else parts
    parts = [PREAMBLE.sub("", part) for part in parts]
    return parts if parts and all(len(part.split()) >= CLAUSE_WORDS for part in parts) else [text]
