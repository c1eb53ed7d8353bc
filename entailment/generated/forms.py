"""The valid forms of inference in forms.yaml."""

import re
from functools import cache
from typing import NamedTuple

from entailment.generated.near_misses import Step
from entailment.generated.resources import load
from entailment.generated.statement import read_statement


class Form(NamedTuple):
    name: str
    step: Step
    weight: int


@cache
def forms(split: str) -> list[Form]:
    """Those of train, and the split's own."""
    found = []
    for name, text in (load("forms")["train"] | load("forms")[split]).items():
        weight, text = (int(text[0]), text[2:]) if text[0].isdigit() else (1, text)
        found.append(Form(name, tuple(map(read_statement, re.split(r";|\|-", text))), weight))
    return found
