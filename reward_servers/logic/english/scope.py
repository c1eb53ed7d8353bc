"""What a sentence's pronouns can refer to, as it is read from left to right."""

from dataclasses import dataclass, field

from entailment.formal.formula import Formula, Term, Variable
from reward_servers.logic.english.lexicon import singular, spelling
from reward_servers.logic.english.symbols import Range, Unread, Words
from reward_servers.logic.english.vocabulary import POSSESSIVES, REFLEXIVES


@dataclass
class Referent:
    term: Term
    noun: str = ""
    is_person: bool | None = None
    restriction: Formula | None = None


@dataclass
class Scope:
    plurals: frozenset[str]
    wholes: frozenset[str]
    """The plurals that are read as names."""
    referents: list[Referent] = field(default_factory=list)
    bound: list[Referent] | None = None
    """While a rule's indefinites are being collected: the variables that the whole rule ranges over."""
    binding: frozenset[str] = frozenset()
    """The quantifiers whose subjects join `bound`."""
    ahead: Words = ()
    """The half of the rule that is still to be read."""
    recalled: frozenset[str] = frozenset()
    """The nouns that a rule brings in with "a" and takes up again with "the"."""
    is_hypothetical: bool = False
    is_restricting: bool = False
    """Whether the words say which things a quantifier ranges over."""
    is_loose: bool = False
    """Whether some construction has another reading, under which more would follow."""
    is_exclusive: bool = False
    """Whether to read "either ... or" as "not both"."""
    variables: int = 0

    def variable(self) -> Variable:
        self.variables += 1
        return Variable("xyzuvw"[self.variables - 1] if self.variables <= 6 else f"x{self.variables}")

    def antecedent(self, pronoun: str) -> Term | None:
        """A rule's variable comes before a named thing. Two that fit equally cannot be told apart."""
        personal = {"it": False, "he": True, "she": True, "him": True, "her": True}.get(pronoun)
        fitting = [
            each
            for each in self.referents
            if None in (personal, each.is_person) or personal == each.is_person
        ]
        variables = [each for each in fitting if isinstance(each.term, Variable)]
        terms = {each.term for each in variables or fitting}
        if len(terms) > 1:
            raise Unread
        return next(iter(terms), None)

    def recall(self, noun: str) -> Term | None:
        return next((each.term for each in self.referents if each.noun == noun), None)

    @property
    def describes_case(self) -> bool:
        """If so, a bound such as "before 5 pm" is a test. Otherwise it may be a window or a limit."""
        return self.is_hypothetical or self.is_restricting

    @property
    def _has_variable(self) -> bool:
        """In a rule, "his" points to whoever the rule is about. Elsewhere it may point to anyone."""
        return any(isinstance(each.term, Variable) for each in self.referents)

    def key(self, words: Words) -> Words:
        """The words without number and indefinite articles, which agreement alone may change."""
        kept = []
        for word, after in zip(words, (*words[1:], ""), strict=False):
            if isinstance(word, Range):
                kept.append(word.key)
            elif word in POSSESSIVES and after and (word not in ("his", "her") or self._has_variable):
                kept.append("its")
            elif word in REFLEXIVES:
                kept.append("itself")
            elif word not in ("a", "an") or after in ("few", "little", ""):
                kept.append(spelling(singular(word) if word in self.plurals else word))
        return tuple(kept)
