"""The claims in a sentence of someone's reasoning: its reasons, and last what it draws from them."""

import re

PREAMBLE = re.compile(
    r"^(?:(?:so|now|and|then|thus|therefore|hence|first|next|finally|also|in conclusion|consequently),? )*"
    r"(?:(?:(?:we|i) (?:also |now |already )?(?:know|are told|are given|see|have|can (?:say|infer|deduce))"
    r"|it follows|this (?:means|implies|shows|tells us)|we (?:can )?conclude"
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
REMARK = re.compile(
    r"(?:(?:ok(?:ay)?|first|next|now|so|thus|therefore|hence),? )*"
    r"(?:(?:let['’]?s|let (?:us|me)|(?:we|i) (?:need|want|have) to) "
    r"(?:think|reason|work|go through|break|check|see|start|begin|look|analy[sz]e|solve|find|figure|determine"
    r"|decide|prove|show|verify|examine)\b[^.;:]*"
    r"|(?:the )?(?:final )?(?:answer|hypothesis|statement|claim)(?: is:?|:) (?:yes|true|supported|correct)"
    r"|yes|q\.?e\.?d)[.:!]*",
    re.IGNORECASE,
)
DECORATION = re.compile(
    r" ?\((?:(?:from|by|see) )?(?:given|(?:facts?|rules?|premises?|steps?|sent) ?\d+(?:,? (?:and )?\d+)*)\)"
    r"|(?<!\S)\*\*(?=\w)|(?<=[\w.:])\*\*(?!\w)",
    re.IGNORECASE,
)


def undecorated(sentence: str) -> str:
    """Without bold type, and without citations such as "(fact 2)"."""
    return DECORATION.sub("", sentence).strip() or sentence


def is_remark(sentence: str) -> bool:
    """Whether it only says what the reasoning is about to do, or that it has succeeded."""
    return bool(REMARK.fullmatch(sentence))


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
