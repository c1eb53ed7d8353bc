"""Premises as licences for edits: "every falcon is a bird" gives falcon ⊏ bird in other sentences."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from entailment.negations import NEGATIONS
from reward_servers.logic.relations import CONVERSE, Relation
from reward_servers.logic.words import ARTICLES, OPERATORS, base_form, word_set, words

UNIVERSAL = word_set("every each all any")
DETERMINERS = UNIVERSAL | ARTICLES
_KIND = r"(?:(?:an? )?(?:kind|type|form|sort|example)s? of )?"
_FORMS = [
    (re.compile(pattern), relation)
    for pattern, relation in (
        (r"(?:if|whenever|when) (.+?) (?:then|,) (?:then )?(.+)", Relation.FORWARD),
        (r"(.+?) only if (.+)", Relation.FORWARD),
        (
            r"(.+?) (?:means|is called|are called|is another (?:word|name) for|is the same as) (.+)",
            Relation.EQUIVALENCE,
        ),
        (rf"no (.+?) (?:is|are) {_KIND}(.+)", Relation.ALTERNATION),
        (rf"(.+?) (?:is|are) not {_KIND}(.+)", Relation.ALTERNATION),
        (r"only (.+?) (?:is|are) (.+)", Relation.REVERSE),
        (rf"(.+?) (?:is|are) {_KIND}(.+)", Relation.FORWARD),
    )
]

type Words = tuple[str, ...]


class Licence(NamedTuple):
    source: Words
    target: Words
    relation: Relation
    premise: int


class Rewrite(NamedTuple):
    """A licensed edit, with the words around it."""

    before: Words
    old: Words
    after: Words
    new: Words
    licence: Licence

    @property
    def result(self) -> Words:
        return (*self.before, *self.new, *self.after)

    @property
    def context(self) -> tuple[str, str, str]:
        """For the monotonicity model. A subject such as "birds" or "a bird" speaks of every bird."""
        noun, before = _bare(self.old), self.before
        if (
            not before
            and self.after
            and (self.old[0] in UNIVERSAL | {"a", "an"} or base_form(noun[-1]) != noun[-1])
        ):
            before = ("every",)
        return " ".join(before), " ".join(noun), " ".join(self.after)


def licences_of(premise: str, position: int) -> list[Licence]:
    """Both directions of what the premise says about two phrases, if it has the form of a rule or a kind."""
    text = " , ".join(" ".join(words(part)) for part in premise.split(",", 1))
    for pattern, relation in _FORMS:
        if match := pattern.fullmatch(text):
            first, second = (tuple(words(side)) for side in match.groups())
            if (
                not (_bare(first) and _bare(second))
                or first[0] in OPERATORS - UNIVERSAL
                or second[0] in NEGATIONS
            ):
                return []  # "some birds are falcons" says nothing of either word elsewhere
            return [
                Licence(first, second, relation, position),
                Licence(second, first, CONVERSE[relation], position),
            ]
    return []


def rewrites(premises: Sequence[str], start: int, conclusion: str) -> list[Rewrite]:
    """Edits of one premise that the others license, each of which brings it nearer to the conclusion."""
    sentence, wanted, made = tuple(words(premises[start])), tuple(words(conclusion)), []
    licences = [one for n, premise in enumerate(premises) if n != start for one in licences_of(premise, n)]
    while options := [rewrite for licence in licences for rewrite in _places(sentence, licence)]:
        best = max(options, key=lambda rewrite: _likeness(rewrite.result, wanted))
        if _likeness(best.result, wanted) < _likeness(sentence, wanted):
            break
        made.append(best)
        sentence, licences = best.result, [one for one in licences if one.premise != best.licence.premise]
    return made


def _places(sentence: Words, licence: Licence) -> Iterator[Rewrite]:
    """A subject is replaced along with its determiner, and any other phrase without."""
    forms, wanted = _forms(sentence), _forms(_bare(licence.source))
    for start in range(len(sentence) - len(wanted) + 1):
        if forms[start : start + len(wanted)] == wanted:
            is_subject, stop = start == len(sentence) - len(_bare(sentence)), start + len(wanted)
            first, new = (0, licence.target) if is_subject else (start, _bare(licence.target))
            yield Rewrite(sentence[:first], sentence[first:stop], sentence[stop:], new, licence)


def _bare(phrase: Words) -> Words:
    return phrase[1:] if phrase and phrase[0] in DETERMINERS else phrase


def _forms(phrase: Words) -> list[str]:
    return [base_form(re.sub(r"(?<=us)es$", "", word)) for word in phrase]


def _likeness(sentence: Words, wanted: Words) -> float:
    first, second = ([form for form in _forms(one) if form not in DETERMINERS] for one in (sentence, wanted))
    return SequenceMatcher(None, first, second, autojunk=False).ratio()
