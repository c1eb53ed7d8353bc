"""A word in every role that it can fill in a template, and coined words."""

import re
import zlib
from functools import lru_cache
from random import Random

type Word = dict[str, str]
"""From a role, such as `isnt`, to the text that fills it."""

ONSETS = [
    "b",
    "br",
    "cl",
    "d",
    "dr",
    "f",
    "fl",
    "g",
    "gl",
    "k",
    "l",
    "m",
    "n",
    "p",
    "pl",
    "sk",
    "t",
    "tr",
    "v",
]
MIDDLES = ["b", "d", "f", "g", "l", "lv", "m", "n", "nd", "r", "rn", "sk", "st", "th", "v", "z"]
ENDINGS = {
    "noun": ["et", "on", "ick", "er", "ite", "ant", "oid", "el", "in", "ard", "ock", "ling"],
    "adjective": ["ic", "ous", "ish", "ive", "al", "y"],
    "verb": ["ate", "ise", "er", "en"],
}
SPLIT_BY_HASH = ("train",) * 6 + ("dev", "test")
AUXILIARIES = {"be": ("is", "are"), "was": ("was", "were"), "can": ("can", "can")}


@lru_cache(maxsize=4096)
def verb(phrase: str, *, coined: bool = False) -> Word:
    """A phrase that starts with a base form, or with `was` or `did` for the past."""
    head, rest = _first_word(phrase)
    if head in AUXILIARIES:
        one, many = AUXILIARIES[head]
        denial = "not" if head == "can" else " not"
        word = {"is": one, "are": many, "isnt": one + denial, "arent": many + denial}
        word |= {"be": "be", "being": "being"} if head == "be" else {}
    elif head == "did":
        head, rest = _first_word(rest.strip())
        past, denial = _inflected(head, "VBD"), f"did not {head}"
        word = {"is": past, "are": past, "isnt": denial, "arent": denial}
    else:
        word = {"are": head, "be": head, "do": head, "isnt": f"does not {head}", "arent": f"do not {head}"}
        word["is"] = f"{head}s" if coined else _inflected(head, "VBZ")
        word["being"] = f"{head.removesuffix('e')}ing" if coined else _inflected(head, "VBG")
    return {role: text + rest for role, text in word.items()}


@lru_cache(maxsize=4096)
def noun(phrase: str, *, coined: bool = False) -> Word:
    head, of, rest = phrase.partition(" of ")
    modifier, space, last = head.rpartition(" ")
    many = modifier + space + (f"{last}s" if coined else _inflected(last, "NNS")) + of + rest
    one = _with_article(phrase)
    word = verb(f"be {one}") | {"are": f"are {many}", "arent": f"are not {many}", "complement": one}
    word |= {"they": f"are {one}", "theynt": f"are not {one}"}
    return word | {"noun": phrase, "one": phrase, "anoun": one, "a": one, "nouns": many, "many": many}


def adjective(text: str) -> Word:
    return verb(f"be {text}") | {"adjective": text, "complement": text, "anadjective": _with_article(text)}


def clause(subject: str, phrase: str) -> Word:
    word = verb(phrase)
    plural = re.search(r"[^sua]s$|algae$|staff$", subject)
    says, denied = (f"{subject} {word[role]}" for role in (("are", "arent") if plural else ("is", "isnt")))
    return {"says": says, "simple": says, "denied": denied}


def coin(part_of_speech: str, split: str, rng: Random, like: str = "") -> str:
    """A new word, one vowel or one ending away from `like` if that is given. Each belongs to one split."""
    endings = ENDINGS[part_of_speech]
    while True:
        if not like:
            stem = rng.choice(ONSETS) + rng.choice("aeiou") + rng.choice(MIDDLES)
            text = stem + rng.choice(["", rng.choice("aeio") + rng.choice("blmnrt")]) + rng.choice(endings)
        elif rng.random() < 0.5:
            text = re.sub("[aeiou]", rng.choice("aeiou"), like, count=1)
        else:
            text = re.sub(f"({'|'.join(endings)})$", rng.choice(endings), like)
        # Look-alikes share their first two consonants, so they fall in the same split.
        skeleton = re.sub("[aeiou]", "", text)[:2]
        if text != like and (like or SPLIT_BY_HASH[zlib.crc32(skeleton.encode()) % 8] == split):
            return text


def _first_word(phrase: str) -> tuple[str, str]:
    head, space, rest = phrase.partition(" ")
    return head, space + rest


def _with_article(text: str) -> str:
    return f"an {text}" if re.match(r"(?!uni|ur|us[eu]|eu)[aeiou]|heir|hour", text) else f"a {text}"


@lru_cache(maxsize=4096)
def _inflected(lemma: str, tag: str) -> str:
    from lemminflect import getInflection  # It loads its tables on import, which only generation should pay.

    return str(getInflection(lemma, tag)[0])
