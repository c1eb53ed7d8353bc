import pytest
from hypothesis import given
from hypothesis import strategies as st

from entailment.inference import Inference
from reward_servers.licensed_logic import prove_steps
from reward_servers.logic.licences import licences_of, rewrites


@pytest.mark.parametrize(
    ("first", "second", "conclusion", "verdict"),
    [
        ("Every bird lays eggs.", "A kestrel is a kind of bird.", "A kestrel lays eggs.", "valid"),
        ("Every falcon hunts.", "Every falcon is a bird.", "Every bird hunts.", "unknown"),
        ("Ann saw no bird.", "Falcons are birds.", "Ann saw no falcon.", "valid"),
        ("Ann saw no falcon.", "Falcons are birds.", "Ann saw no bird.", "unknown"),
        ("The pipe is frozen.", "If the pipe is frozen, the pipe cracks.", "The pipe cracks.", "valid"),
        ("The pipe cracks.", "If the pipe is frozen, the pipe cracks.", "The pipe is frozen.", "unknown"),
        ("Tom is a cat.", "No cat is a dog.", "Tom is a dog.", "invalid"),
    ],
)
def test_polarity_decides_where_a_licensed_edit_is_valid(shipped_models, first, second, conclusion, verdict):
    steps = [Inference((first, second), conclusion), Inference((second, first), conclusion)]
    for start, proof in prove_steps(shipped_models, steps):
        assert proof.verdict == verdict and 1 - start in [step.licence for step in proof.trace]


@pytest.mark.parametrize("premise", ["Some birds are falcons.", "Most birds are small.", "Birds sing."])
def test_a_premise_that_is_no_rule_licenses_nothing(premise):
    assert licences_of(premise, 0) == []


WORDS = "a the every no is are not if then , only cat cats dog means"
SENTENCES = st.lists(st.sampled_from(WORDS.split()), max_size=8)


@given(st.lists(SENTENCES.map(" ".join), min_size=2, max_size=5))
def test_each_other_premise_licenses_at_most_one_edit(sentences):
    route = rewrites(sentences[:-1], 0, sentences[-1])
    used = [rewrite.licence.premise for rewrite in route]
    assert 0 not in used and len(set(used)) == len(used) and all(rewrite.context[1] for rewrite in route)
