"""How the second half of a rule points back into the first."""

from reward_servers.logic.english.lexicon import is_known, is_participle, lemmas, singular
from reward_servers.logic.english.symbols import Words
from reward_servers.logic.english.verbs import main_verb
from reward_servers.logic.english.vocabulary import GIVEN_NAMES, GRAMMAR, PEOPLE, PERSONS
from reward_servers.logic.words import ARTICLES, word_set

_STATIVE = word_set("be have do can may must need require lack")
_UNDERGONE = word_set(
    "break open close melt burn move fall die stop start crack shatter bend ring fail crash grow shrink "
    "expand explode dissolve change become get"
)
"""The subject of one of these is as likely to be the object of the clause before."""


def recalled_nouns(words: Words) -> frozenset[str]:
    """The nouns that are brought in with "a" and taken up again with "the"."""
    return frozenset(
        noun
        for at, noun in enumerate(words)
        if not {"a", "an"}.isdisjoint(words[max(0, at - 2) : at])
        and any(
            words[later : later + 2] in (("the", noun), ("that", noun)) for later in range(at, len(words))
        )
    )


def may_point_to_object(first: Words, second: Words, plurals: frozenset[str]) -> bool:
    """A pronoun is read as the subject before it. Not so in "if a user opens a file, it is locked"."""
    at = main_verb(first, plurals)
    if at is None or not second or _is_form_of(first[at], _STATIVE):
        return False
    objects = first[at + 1 :]
    if second[0] == "they":
        named = (word for word in objects if word in plurals or first[0] not in PERSONS)
        return any(singular(word) in PEOPLE for word in named)
    if second[0] in ("he", "she"):
        has_name = any(word in GIVEN_NAMES or not is_known(word) for word in objects)
        return not PEOPLE.isdisjoint(objects) or (has_name and first[0] not in GRAMMAR)
    said = [word for word in second[1:4] if word not in ("will", "must", "be", "not")]
    if second[0] != "it" or ARTICLES.isdisjoint(objects) or not said:
        return False
    is_passive = said[0] in ("is", "was") and any(
        is_known(word) and is_participle(word) for word in said[1:2]
    )
    return is_passive or _is_form_of(said[0], _UNDERGONE)


def _is_form_of(word: str, verbs: frozenset[str]) -> bool:
    return word in verbs or not verbs.isdisjoint(lemmas(word).get("VERB", ()))
