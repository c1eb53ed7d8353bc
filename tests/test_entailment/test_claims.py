import pytest
from hypothesis import given
from hypothesis import strategies as st

from entailment.reading.claims import claims_of, is_remark, undecorated


@pytest.mark.parametrize(
    ("sentence", "claims"),
    [
        ("Since ice is cold and fire is hot, ice melts.", ["ice is cold and fire is hot", "ice melts."]),
        (
            "Ice is cold, so ice is hard; therefore, ice cracks.",
            ["Ice is cold", "ice is hard", "ice cracks."],
        ),
        ("Ice melts, because fire is hot.", ["fire is hot.", "Ice melts"]),
        ("From facts 1 and 2, we know that ice melts.", ["ice melts."]),
        ("In conclusion, this means that ice melts.", ["ice melts."]),
        ("Since 1990, the ice has melted.", None),
        ("Because of the fire, ice melts.", None),
        ("Ice melts because fire is hot.", None),
        ("If fire is hot, ice melts, so roads flood.", None),
        ("Ann knows that ice melts.", None),
    ],
)
def test_reasons_come_before_what_they_give(sentence, claims):
    assert claims_of(sentence) == (claims or [sentence])


@pytest.mark.parametrize(
    ("sentence", "claims_nothing"),
    [
        ("First, let's check the rules.", True),
        ("Answer: true", True),
        ("The answer is no.", False),
        ("Let's assume that ice melts.", False),
        ("Let's see. Ice melts.", False),
        ("We need to pay the fee.", False),
    ],
)
def test_a_remark_is_told_from_a_claim(sentence, claims_nothing):
    assert is_remark(sentence) == claims_nothing


def test_citations_and_bold_type_go_and_other_brackets_stay():
    assert undecorated("**Ice** (a solid) melts (by facts 1 and 2).") == "Ice (a solid) melts."
    assert undecorated("2**3 is 8.") == "2**3 is 8."


@given(st.lists(st.sampled_from(["since", "so", "ice", "melts,", "because", "we know that"]), min_size=1))
def test_every_claim_is_a_part_of_its_sentence(words):
    sentence = " ".join(words)
    claims = claims_of(sentence)
    assert claims and all(claim and claim in sentence for claim in claims)
