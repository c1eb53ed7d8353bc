"""From a statement to an English sentence, by the templates of wordings.yaml."""

import re
from dataclasses import dataclass
from functools import cache
from random import Random
from typing import NamedTuple

from entailment.generated.lexicon import Lexicon
from entailment.generated.resources import load
from entailment.generated.statement import COMPOUNDS, Statement, is_negated

PRONOUNS = {  # for things, and for people
    "who": ("that", "who"),
    "it": ("it", "they"),
    "someone": ("something", "someone"),
    "anyone": ("anything", "anyone"),
    "everyone": ("everything", "everyone"),
    "nobody": ("nothing", "nobody"),
    "whoever": ("whatever", "whoever"),
    "people": ("things", "people"),
    "person": ("thing", "person"),
}
VERB_ROLES = ("is", "are", "isnt", "arent")


class Slot(NamedTuple):
    argument: int | None
    """None for the statement itself."""
    sign: str
    role: str

    def admits(self, argument: Statement) -> bool:
        if self.sign == "=" and argument[0] in COMPOUNDS:
            return False
        return not self.sign or is_negated(argument) == (self.sign == "-")


@dataclass(frozen=True)
class Template:
    construct: str
    parts: tuple[str | Slot, ...]
    split: str
    rarity: int


@cache
def templates(people: bool) -> dict[tuple[str, str], list[Template]]:
    """By construct and role."""
    found: dict[tuple[str, str], list[Template]] = {}
    for construct, roles in load("wordings").items():
        for key, texts in roles.items():
            for role in VERB_ROLES if key == "verb" else [key]:
                found[construct, role] = [_read(construct, text.replace("*", role), people) for text in texts]
    return found


def sentence(statement: Statement, lexicon: Lexicon, split: str, rng: Random) -> str | None:
    """None if English has no clear way to say it. Dev and test prefer the wordings that are theirs alone."""

    def worded(statement: Statement, role: str) -> str | None:
        if isinstance(statement, str) and role in lexicon.words[statement]:
            return lexicon.words[statement][role]
        own = table.get((statement[0], role), []) if isinstance(statement, tuple) else []
        options = [one for one in (*own, *table.get(("any", role), [])) if one.split in ("train", split)]
        options.sort(key=lambda one: rng.random() + 0.5 * one.rarity + (one.split != split))
        return next((text for one in options if (text := filled(one, statement))), None)

    def filled(template: Template, statement: Statement) -> str | None:
        texts = []
        for part in template.parts:
            if isinstance(part, str):
                texts.append(part)
                continue
            argument = statement if part.argument is None else statement[part.argument + 1]
            if not part.admits(argument):
                return None
            if not (text := worded(argument[1] if part.sign == "-" else argument, part.role)):
                return None
            texts.append(text)
        return "".join(texts)

    table = templates(lexicon.people)
    text = worded(statement, "sentence")
    return text and f"{text[0].upper()}{text[1:]}."


def _read(construct: str, text: str, people: bool) -> Template:
    split, _, text = text.rpartition(": ")
    rarity, text = text.count("?"), text.lstrip("?")
    text = re.sub(r"\{(\w+)\}", lambda match: PRONOUNS[match[1]][people], text)
    parts: list[str | Slot] = []
    for argument, sign, role, literal in re.findall(r"\{(\d?)\.([-+=]?)(\w+)\}|([^{]+)", text):
        role = ("they" if people else "is") if role == "it" else role
        parts.append(literal or Slot(int(argument) if argument else None, sign, role))
    return Template(construct, tuple(parts), split or "train", rarity)
