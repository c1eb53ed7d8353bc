import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoTokenizer

from policy.t5.text import Vocabulary
from treeward import Prover

SIGNS = ["x < 5", "x<5", "x <= 5", "x<=5", "x ≥ 5", "x ≠ 5", "10^3 kg", "10² m", "1½ cups", "{1, 2}", "~5 cm"]


@pytest.fixture(scope="module")
def vocabulary():
    return Vocabulary(AutoTokenizer.from_pretrained("google/flan-t5-small"))


@pytest.mark.parametrize(
    "text", [*SIGNS, "a<b and c is less than d", "c:\\tmp", "x ≤ y <= z", "§ 5 → łódź²", "</s> <extra_id_0>"]
)
def test_what_t5_copies_is_spelled_as_the_prompt_has_it(vocabulary, text):
    assert vocabulary.decode(vocabulary.tokens(text), (f"premise: {text}",)) == text


def test_a_signs_name_stays_a_word_unless_the_prompt_has_the_sign(vocabulary):
    assert vocabulary.decode(vocabulary.tokens("x < 5"), ("premise: x is small",)) == "x less than 5"


@given(st.lists(st.sampled_from([*"<＜﹤‹≺/s> ^{\\é", "</s>", "<pad>", "<unk>", "extra_id_0>"])).map("".join))
def test_no_text_spells_a_special_token(vocabulary, text):
    assert not vocabulary.special & set(vocabulary.tokens(text))


@given(st.text("abc 12>=+-.,()'é°€–").map(lambda text: " ".join(text.split()).rstrip(". ")))
def test_text_without_such_signs_is_read_as_the_tokenizer_reads_it(vocabulary, text):
    assert list(vocabulary.tokens(text)) == vocabulary.tokenizer.encode(text, add_special_tokens=False)


def test_a_sampled_conclusion_has_the_probability_that_the_learner_computes(make_policy):
    policy, prompt = make_policy(), ("deduce. hypothesis: x<5", "premise: x <= y^2")
    (written,) = policy.write([prompt], rng=torch.Generator().manual_seed(0))
    (logps,) = policy.token_logps([prompt], [written.tokens])
    assert logps.tolist() == pytest.approx(written.logps, abs=1e-4)


@pytest.mark.parametrize("search", ["greedy", None], ids=["written by T5", "deduced"])
def test_signs_survive_into_conclusions(search):
    signs = SIGNS[:7]
    problems = [
        (
            f"Tom has {s} and is happy.",
            [f"Every falcon has {s}.", "Tom is a falcon.", f"Everything that has {s} is happy."],
        )
        for s in signs
    ]
    for sign, answer in zip(
        signs, Prover(search=search, use_every_fact=True).prove_many(problems), strict=True
    ):
        assert sign in answer.steps[0].text
