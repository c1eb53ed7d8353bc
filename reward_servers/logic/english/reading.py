"""Sentences as formulas."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from entailment.formal.formula import Formula
from entailment.formal.structure import applications
from reward_servers.logic.english.display import shown
from reward_servers.logic.english.normalise import LONGEST, plain_words
from reward_servers.logic.english.opacity import opaque
from reward_servers.logic.english.plurals import plurals, wholes
from reward_servers.logic.english.scope import Scope
from reward_servers.logic.english.statements import statement
from reward_servers.logic.english.symbols import Name, Predicate, Unread, Words


@dataclass(frozen=True)
class Reading:
    words: Words
    formula: Formula
    """What the sentence says for certain."""
    strongest: Formula
    """What it may be meant to say: "either ... or" may exclude both."""
    is_loose: bool
    """Whether some construction has another reading, under which more would follow."""

    @cached_property
    def predicates(self) -> dict[str, Predicate]:
        return {name: name for name, _ in applications(self.formula) if isinstance(name, Predicate)}

    @cached_property
    def names(self) -> dict[str, Name]:
        return {
            term: term for _, terms in applications(self.formula) for term in terms if isinstance(term, Name)
        }

    @cached_property
    def presupposed(self) -> set[str]:
        """The predicates that its names hold, as "the red car" holds "red" and "car"."""
        facts = (fact for name in self.names.values() for fact in name.presupposed)
        return {predicate for fact in facts for predicate, _ in applications(fact)}

    @property
    def symbols(self) -> list[Predicate | Name]:
        return [*self.predicates.values(), *self.names.values()]

    @cached_property
    def text(self) -> str:
        return shown(self.formula)


def read(sentences: Sequence[str]) -> list[Reading]:
    """Read together, because one sentence may show that a word in another is a plural."""
    texts = [plain_words(sentence) for sentence in sentences]
    plural = plurals(texts)
    whole = wholes(texts, plural)
    return [_read(words, plural.intersection(words), whole.intersection(words)) for words in texts]


@lru_cache(maxsize=1 << 14)
def _read(words: Words, plural: frozenset[str], whole: frozenset[str]) -> Reading:
    try:
        if len(words) > LONGEST:
            raise Unread
        formula = statement(words, scope := Scope(plural, whole))
        exclusive = Scope(plural, whole, is_exclusive=True)
        strongest = statement(words, exclusive) if "either" in words else formula
    except Unread:
        return Reading(words, opaque(words), opaque(words), False)
    return Reading(words, formula, strongest, scope.is_loose)
