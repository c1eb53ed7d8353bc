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
    (
        "Parcels over 30 kg need two handlers. | Parcel 17 came to {}.",
        "Parcel 17 needs two handlers.",
        ("80 pounds", "42 pounds"),
    ),
    ("Files larger than 2 GB are lost. | Mine is a file of {}.", "Mine is lost.", ("3 GB", "300 MB")),
    ("The box weighs {} lb.", "The box weighs over 1 kg.", ("5", "2")),
    ("We had 100 pallets. | We shipped {} pallets.", "We have 60 pallets left.", ("40", "30")),
    ("The coat cost $80. | The discount is {}%.", "The coat now costs $60.", ("25", "10")),
    ("Delivery takes {} days.", "Delivery takes 5 days.", ("5", "up to 5")),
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
        (
            "The truck is 4.2 m high. | The bridge has a clearance of 3.8 m. | "
            "A truck cannot pass under a bridge whose clearance is less than its height.",
            "The truck cannot pass under the bridge.",
        ),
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
        ("Ann is Bob's friend. | Bob is Cy's friend.", "Ann is Cy's friend.", True),
        ("Ann is Bob's sister. | Bob is Cy's sister.", "Ann is Cy's sister.", False),
        ("Lena wants to buy a car. | Anyone who buys a car needs a licence.", "Lena needs a licence.", True),
        ("The ship is scheduled to arrive on Monday.", "The ship arrived on Monday.", True),
        ("The ship managed to arrive on Monday.", "The ship arrived on Monday.", False),
        ("Most patients with gout are men. | Alex is a patient with gout.", "Alex is a man.", True),
        ("Most patients with gout are men. | Al is a patient with gout.", "Al is probably a man.", False),
    ],
)
def test_a_disowned_claim_and_a_false_chain_are_refused(premises, conclusion, is_refused):
    assert (outcome(premises, conclusion) in (Outcome.FALLACY, Outcome.REFUTED)) == is_refused


@pytest.mark.parametrize(
    ("premises", "conclusion", "is_refused"),
    [
        ("Measles causes a rash. | Tia has a rash. | Measles spreads.", "Tia has measles.", True),
        ("Measles causes a rash. | Tia has measles.", "Tia has a rash.", False),
        ("Rain makes the road wet. | The road is wet.", "It rained.", True),
        ("A power cut stops the pump. | The pump stopped.", "There was a power cut.", True),
        ("Leaks lower the pressure. | The pressure was lowered.", "A leak occurred.", True),
        ("A power cut stopped the pump. | The pump stopped.", "There was a power cut.", False),
        ("Only measles causes a rash. | Tia has a rash.", "Tia has measles.", False),
        ("Anemia reduces oxygen. | Low oxygen causes fatigue.", "Fatigue causes anemia.", True),
        ("Anemia reduces oxygen. | Low oxygen causes fatigue.", "Fatigue is caused by anemia.", False),
    ],
)
def test_a_step_from_an_effect_to_its_cause_is_refused(premises, conclusion, is_refused):
    assert (outcome(premises, conclusion) is Outcome.FALLACY) == is_refused


@pytest.mark.parametrize(
    ("premises", "conclusion", "expected"),
    [
        ("The crate weighs 42 kg.", "42 kg is more than 30 kg.", Outcome.PROVED),
        ("The crate weighs 22 kg.", "22 kg is more than 30 kg.", Outcome.REFUTED),
        ("It came on 3 January.", "3 January is after 28 December.", Outcome.OPEN),
        ("We had 100 pallets. | We shipped 40 pallets.", "100 - 40 = 70", Outcome.REFUTED),
        ("We had 100 pallets. | We shipped 40 pallets.", "100 - 40 = 60", Outcome.PROVED),
        ("We had 100 pallets.", "100 / 3 = 34", Outcome.OPEN),
        ("We had 100 pallets.", "We have 100 - 40 = 70 pallets.", Outcome.FALLACY),
        ("We had 100 pallets.", "We have 5 + 100 - 40 = 65 pallets.", Outcome.OPEN),
    ],
)
def test_numbers_on_their_own_are_compared_by_code(premises, conclusion, expected):
    assert outcome(premises, conclusion) is expected


@pytest.mark.parametrize(
    ("premises", "conclusion", "expected"),
    [
        (["ann adores oslo", "whoever loves oslo skis"], "ann skis", Outcome.OPEN),
        (["ann adores rome", "whoever loves oslo skis"], "ann skis", Outcome.FALLACY),
        (["ann is the mayor of lyon", "lyon is in france"], "ann is the mayor of france", Outcome.FALLACY),
        (["it is not true that any wren is red", "pip is a wren"], "pip is not red", Outcome.OPEN),
        (["pip fails to be red", "every wren is bound to be red"], "pip is not a wren", Outcome.OPEN),
        (["pip is in fact a wren", "every wren sings"], "pip sings", Outcome.PROVED),
    ],
)
def test_a_step_that_may_hold_by_a_paraphrase_is_no_fallacy(premises, conclusion, expected):
    assert decide(premises, conclusion).outcome is expected


def test_a_clause_of_two_words_may_end_a_rule():
    assert outcome("If the disk is full, writes fail. | The disk is full.", "Writes fail.") is Outcome.PROVED


def test_a_sign_is_part_of_a_name():
    assert outcome("The parser is written in C++.", "The parser is written in C.") is Outcome.FALLACY
