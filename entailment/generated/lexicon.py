"""The words that one step or problem gives to its symbols."""

from collections.abc import Sequence
from datetime import date, timedelta
from random import Random

from entailment.generated import words
from entailment.generated.resources import load
from entailment.generated.statement import Statement, pieces, sort_of, symbols
from entailment.generated.words import Word

FIELD_WORDS = {"noun": "nouns", "adjective": "adjectives", "verb": "verbs"}
COINED_ENTRIES = {
    "name": "{1}",
    "part": "the {0}",
    "comparative": "be nearer to {1} than/be further from {1} than",
    "relation": "share the {0} with",
    "action": "use the {0}",
    "date": "was sent to {1}",
}
"""What stands in once a large problem has used up its field's words."""
DATE_FORMATS = ("{0.day} {0:%B} {0.year}", "{0:%B} {0.day}, {0.year}", "{0.day} {0:%B} {0.year}", "{0}")


class Lexicon:
    """Different symbols get different words. `A'` may get a look-alike of the word for `A`."""

    def __init__(self, statements: Sequence[Statement], split: str, rng: Random) -> None:
        self._split, self._rng = split, rng
        self._taken: set[str] = set()
        every = [piece for statement in statements for piece in pieces(statement)]
        needs_people = any(
            piece[0] in ("may", "must", "lives") for piece in every if isinstance(piece, tuple)
        )
        fields = [field for field in load("fields")["fields"].values() if field["split"] == split]
        self._field = rng.choice([field for field in fields if "people" in field or not needs_people])
        self.people: bool = "people" in self._field
        self._style = rng.choices(["real", "mixed", "coined", "alike"], [65, 10, 10, 15])[0]
        self._family: tuple[str, str] | None = None
        self.words: dict[str, Word] = {}
        wanted = symbols(statements)
        self._add_twins(wanted)
        for symbol in wanted:
            if symbol not in self.words and sort_of(symbol) != "value":
                self.words[symbol] = self._word(symbol)
        if values := sorted((one for one in wanted if sort_of(one) == "value"), key=lambda one: int(one[1:])):
            amounts = [self.words[symbol] for symbol in wanted if sort_of(symbol) == "amount"]
            found = self._amounts(len(values), amounts[0]) if amounts else self._dates(len(values))
            self.words |= zip(values, found, strict=True)

    def _add_twins(self, wanted: list[str]) -> None:
        nominal = [symbol for symbol in wanted if sort_of(symbol) in ("property", "kind")]
        if self._style == "real" and len(nominal) > 1 and self._rng.random() < 0.2:
            primed = [[symbol, symbol[:-1]] for symbol in nominal if symbol[:-1] in nominal]
            pair = primed[0] if primed else self._rng.sample(nominal, 2)
            texts = self._rng.sample(self._draw(self._field["twins"]).split("/"), 2)
            self._taken.update(texts)
            self.words |= zip(pair, map(words.noun, texts), strict=True)

    def _word(self, symbol: str) -> Word:
        field, shared = self._field, load("fields")
        match sort_of(symbol):
            case "kind":
                return self._property("noun")
            case "property":
                return self._property(self._rng.choice(["noun", "noun", "adjective", "verb", "verb"]))
            case "clause":
                return self._clause(symbol)
            case "name":
                return {"name": self._draw(field.get("things") or shared["names"][self._split], "name")}
            case "place":
                return {"name": self._draw(shared["places"][self._split]["wxyz".index(symbol[0])], "name")}
            case "part":
                return {"name": self._draw(shared["parts"][self._split]["ijkl".index(symbol[0])], "part")}
            case "comparative":
                more, less = map(words.verb, self._draw(field["comparatives"], "comparative").split("/"))
                return more | {f"converse_{role}": text for role, text in less.items()}
            case "amount":
                phrase, unit, largest = self._draw(field["amounts"]).split("/")
                smaller = "fewer" if phrase in ("have", "own", "did sell", "did win", "yield") else "less"
                return words.verb(phrase) | {"unit": unit, "largest": largest, "less": smaller}
            case sort:
                return words.verb(self._draw(field[f"{sort}s"], sort))

    def _property(self, part_of_speech: str) -> Word:
        entries = self._field[FIELD_WORDS[part_of_speech]]
        real = self._style == "real" or (self._style == "mixed" and self._rng.random() < 0.5)
        if coined := not (real and self._unused(entries)):
            if self._style == "alike" and self._family and self._rng.random() < 0.5:
                part_of_speech = "noun" if self._family[0] == "noun" else part_of_speech
            text = self._coin(part_of_speech)
        else:
            text = self._draw(entries)
        if part_of_speech == "adjective":
            return words.adjective(text)
        return (words.noun if part_of_speech == "noun" else words.verb)(text, coined=coined)

    def _coin(self, part_of_speech: str) -> str:
        kind, model = self._family or ("", "")
        related = self._style == "alike" and kind == part_of_speech
        text = words.coin(part_of_speech, self._split, self._rng, model if related else "")
        while text in self._taken:
            text = words.coin(part_of_speech, self._split, self._rng)
        self._taken.add(text)
        if related or not self._family:
            self._family = part_of_speech, text
        return text

    def _clause(self, symbol: str) -> Word:
        entries = self._field["clauses"]
        if self._style != "coined" and self._unused(entries):
            return words.clause(*self._draw(entries).split("/"))
        return words.clause(f"the {self._coin('noun')}", f"be {self._coin('adjective')}")

    def _amounts(self, count: int, scale: Word) -> list[Word]:
        """They are at least two apart, so that a whole number always lies between two of them."""
        largest, unit = int(scale["largest"]), scale["unit"]
        step = self._rng.choice(
            [one for one in (2, 3, 5, 10, 50, 100) if one == 2 or one * 4 * count < largest]
        )
        choices = range(max(step, largest // 10 // step * step), max(largest, 8 * count), step)
        comma = self._rng.choice(["", ","])
        numbers = [format(number, comma) for number in sorted(self._rng.sample(choices, count))]
        return [{"amount": unit + number if len(unit) == 1 else f"{number} {unit}"} for number in numbers]

    def _dates(self, count: int) -> list[Word]:
        first = date(1995, 1, 1) + timedelta(self._rng.randrange(13_000))
        days = sorted(self._rng.sample(range(0, count * self._rng.choice([6, 40, 400]), 2), count))
        pattern = self._rng.choice(DATE_FORMATS)
        return [{"date": pattern.format(first + timedelta(day))} for day in days]

    def _unused(self, entries: str) -> list[str]:
        return [entry for entry in entries.split(", ") if entry not in self._taken]

    def _draw(self, entries: str, sort: str = "") -> str:
        if not (unused := self._unused(entries)):
            coined = self._coin("noun")
            return COINED_ENTRIES[sort].format(coined, coined.capitalize())
        self._taken.add(entry := self._rng.choice(unused))
        return entry
