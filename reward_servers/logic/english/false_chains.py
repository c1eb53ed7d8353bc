"""Steps that chain a verb which does not chain: wolves eat deer and deer eat grass, so wolves eat grass."""

from collections.abc import Sequence
from itertools import permutations

from reward_servers.logic.english.kinship import content_stems, stem
from reward_servers.logic.english.symbols import Words
from reward_servers.logic.words import word_set

_ONE_LINK = word_set(
    "eat hunt chase catch bite kill attack prey like love hate fear trust see watch visit call meet marry "
    "teach hire pay owe border touch beat defeat friend enemy neighbor neighbour mother father parent child "
    "son daughter"
)


def falsely_chained(premises: Sequence[Words], conclusion: Words) -> str | None:
    """The verb. A third premise might say that it does chain."""
    for verb in sorted(_ONE_LINK & content_stems(conclusion)) if len(premises) == 2 else ():
        start, end = _sides(conclusion, verb)
        for first, second in permutations(_sides(premise, verb) for premise in premises):
            if start == first[0] != first[1] == second[0] != second[1] == end:
                return verb
    return None


def _sides(words: Words, verb: str) -> tuple[set[str], set[str]]:
    if len(words) > 3 and words[-2] == "'s" and stem(words[-1]) == verb and "is" in words:
        at = words.index("is")  # "Ann is Bob's friend"
        return content_stems(words[:at]), content_stems(words[at:-1])
    at = next((at for at, word in enumerate(words) if stem(word) == verb), len(words))
    return content_stems(words[:at]), content_stems(words[at + 1 :])
