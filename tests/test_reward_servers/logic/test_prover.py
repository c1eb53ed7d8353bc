"""The prover's own logic, on models that answer from small tables."""

import json
import subprocess
import sys
from dataclasses import asdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reward_servers.logic.chunking import chunk_by_rules
from reward_servers.logic.relations import CONVERSE, Polarity, Relation, certain
from reward_servers.natural_logic import ROLES, prove
from reward_servers.roles import Models, Role

KNOWN = {
    ("poodles", "dogs"): Relation.FORWARD,
    ("small", ""): Relation.FORWARD,
    ("", "or cats"): Relation.FORWARD,
    ("all", "some"): Relation.FORWARD,
    ("some", "no"): Relation.NEGATION,
}
KNOWN |= {pair[::-1]: CONVERSE[relation] for pair, relation in KNOWN.items()}


class TableModels(Models):
    def __init__(self):
        self.asked = []

    def ask(self, role, questions):
        self.asked.append(role)
        return [self.answer(role, *question) for question in questions]

    def answer(self, role, *question):
        if role == Role.CHUNKER:
            return chunk_by_rules(*question)
        if role == Role.ALIGNMENT:
            return [1.0]
        if role == Role.RELATION:
            return certain(KNOWN.get(question, Relation.INDEPENDENCE)).tolist()
        before = question[0].split()
        return certain(Polarity.DOWN if "no" in before or before[-1:] == ["all"] else Polarity.UP).tolist()


@pytest.mark.parametrize(
    ("premise", "conclusion", "verdict"),
    [
        ("some small dogs bark", "some dogs bark", "valid"),
        ("no small dogs bark", "no dogs bark", "unknown"),
        ("no dogs bark", "no small dogs bark", "valid"),
        ("no dogs bark", "no poodles bark", "valid"),
        ("some dogs bark", "no dogs bark", "invalid"),
        # The noun is edited while "some" still governs it, although it comes later in the sentence.
        ("some of the poodles bark", "no of the dogs bark", "invalid"),
        ("all dogs bark at night", "some dogs bark at small night", "unknown"),
        ("in june some dogs bark", "some dogs bark in june", "valid"),
        ("the cats chase the big dogs", "the big dogs chase the cats", "unknown"),
        ("dogs or owls bark", "dogs, cats or owls bark", "valid"),
        ("cats, dogs or owls bark", "dogs or owls bark", "unknown"),
        ("no cats, dogs or owls bark", "no dogs or owls bark", "valid"),
        ("all poodles bark", "some dogs bark", "valid"),
        ("all dogs bark", "some poodles bark", "valid"),
        ("dogs bark", "", "unknown"),
        ("?", "dogs bark", "unknown"),
    ],
)
def test_verdicts(premise, conclusion, verdict):
    assert prove(TableModels(), [(premise, conclusion)])[0].verdict == verdict


def test_each_role_is_asked_once_and_identical_sentences_ask_nothing():
    models = TableModels()
    (same,) = prove(models, [("No dogs bark.", "no dogs bark")])
    assert (same.p_valid, same.p_valid_per_edit, same.eq5, models.asked) == (1.0, 1.0, 1.0, [])
    prove(models, [("no dogs bark", "no poodles bark"), ("all dogs bark", "some dogs bark")] * 3)
    assert models.asked == list(ROLES)


TEXT = st.text(max_size=12) | st.lists(st.sampled_from(["no", "some", "dogs", "small", "in", ","])).map(
    " ".join
)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(TEXT, TEXT), max_size=4))
def test_any_text_gets_a_proof_that_does_not_depend_on_its_batch(pairs):
    for pair, proof in zip(pairs, prove(TableModels(), pairs), strict=True):
        assert [proof] == prove(TableModels(), [pair])
        assert 0 <= proof.p_valid <= proof.p_valid_per_edit <= 1
        assert json.loads(json.dumps(asdict(proof), allow_nan=False)) == asdict(proof)


def test_the_prover_and_its_command_load_without_torch():
    modules = "reward_servers.natural_logic, reward_servers.fitting.config, treeward.commands.check"
    code = f"import sys, {modules}; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
