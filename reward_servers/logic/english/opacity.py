"""A statement that is not taken apart. It still follows from itself, and can be a rule's condition."""

from entailment.formal.formula import Atom
from reward_servers.logic.english.lexicon import is_known
from reward_servers.logic.english.symbols import BE, Predicate, Range, Role, Words
from reward_servers.logic.english.vocabulary import RELATIVES
from reward_servers.logic.words import base_form


def opaque(words: Words) -> Atom:
    """The statement as one atom of its words, without articles, agreement and most punctuation."""
    kept = []
    for word, after in zip(words, (*words[1:], ""), strict=False):
        is_article = word in ("a", "an", "the") and after not in ("few", "little", "number")
        if not is_article and (word != "," or after in RELATIVES):
            kept.append(word.key if isinstance(word, Range) else base_form(word) if is_known(word) else word)
    return Atom(Predicate(BE, (f"“{' '.join(kept)}”",), words, Role.STATEMENT, loose=True))
