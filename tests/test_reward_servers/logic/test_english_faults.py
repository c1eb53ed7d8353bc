"""Faults that the words show, in steps that could not be read in full."""

import pytest

from entailment.sentences import plain
from reward_servers.logic.deduction import Outcome, decide

STEPS = [
    (
        "People with a fever above 38 degrees must be isolated. | Lee came with a fever of {} degrees.",
        "Lee must be isolated.",
        ("39.5", "37.5"),
    ),
    ("Orders over $50 ship free. | Maya's order came to ${}.", "Maya's order ships free.", ("72", "50")),
    ("One must be at least 18 years old to vote. | Sam turned {} last week.", "Sam can vote.", ("18", "16")),
    ("No one under 18 may enter the bar. | Sam just turned {}.", "Sam may not enter the bar.", ("16", "20")),
    (
        "Claims have to reach us by 1 April 2025 to be paid. | Ann's claim got here on {} 2025.",
        "Ann's claim will be paid.",
        ("30 March", "2 April"),
    ),
    (
        "The talk starts at 9:30. | Lena arrived at {}. | Anyone who arrives after the talk starts is late.",
        "Lena is late.",
        ("9:50", "9:10"),
    ),
    (
        "The dose was {}. | The daily limit is 500 mg. | A dose that exceeds the daily limit is unsafe.",
        "The dose is unsafe.",
        ("0.6 g", "450 mg"),
    ),
    (
        "The war ended on 8 May 1945. | Ida came into the world on {} 1945.",
        "Ida came into the world before the end of the war.",
        ("2 May", "2 June"),
    ),
]


def outcome(premises, conclusion):
    return decide([plain(premise) for premise in premises.split(" | ")], plain(conclusion)).outcome


@pytest.mark.parametrize(("premises", "conclusion", "values"), STEPS, ids=range(len(STEPS)))
def test_a_value_outside_the_limit_is_refused_and_one_inside_is_not(premises, conclusion, values):
    inside, outside = (outcome(premises.format(value), conclusion) for value in values)
    assert inside in (Outcome.OPEN, Outcome.PROVED) and outside in (Outcome.FALLACY, Outcome.REFUTED)


@pytest.mark.parametrize(
    ("premises", "conclusion"),
    [
        ("One must be at least 18 years old to vote. | Sam turned 16 last week.", "Sam cannot vote."),
        ("Parcels have to weigh under 5 kg. | Mine came to 7 kg.", "My parcel is too heavy."),
        ("Riders must be over 12 or come with an adult. | Bo just turned 9.", "Bo must come with an adult."),
    ],
)
def test_what_follows_from_missing_a_limit_is_not_refused(premises, conclusion):
    assert outcome(premises, conclusion) in (Outcome.OPEN, Outcome.PROVED)


@pytest.mark.parametrize(
    ("premises", "conclusion", "is_refused"),
    [
        ("It is a myth: a whale is a fish. | Ice melts.", "A whale is a fish.", True),
        ("That bats are blind is a common misconception.", "Bats are blind.", True),
        ("That bats are blind is a common misconception.", "Bats are not blind.", False),
        ("It is not known that ice melts.", "Ice does not melt.", True),
        ("Bears eat fish. | Fish eat algae.", "Bears eat algae.", True),
        ("Heat causes drought. | Drought causes famine.", "Heat causes famine.", False),
    ],
)
def test_a_disowned_claim_and_a_false_chain_are_refused(premises, conclusion, is_refused):
    assert (outcome(premises, conclusion) in (Outcome.FALLACY, Outcome.REFUTED)) == is_refused
