"""What `prove` answers, and what `verify` finds, with the models that ship."""

import json

import pytest

from entailment.errors import InputError
from treeward import Prover
from treeward.cli import main

BIRDS = ["A kestrel is a kind of bird.", "Every bird lays eggs."]
COWS = ["Every mammal gives milk.", "A cow is a kind of mammal."]
HOMES = [
    "Tomas lives in Dakar.",
    "Lima is located in Peru.",
    "Dakar is located in Senegal.",
    "Ines lives in Lima.",
]
PIPE = [
    "The pipe is frozen.",
    "If the pipe is frozen, the pipe cracks.",
    "If the pipe cracks, water escapes.",
    "If the drain overflows, the cellar floods.",
]
LIBRARY = [
    "Noor is a visitor.",
    "Visitors are not members.",
    "Only members may borrow a laptop.",
    "Visitors may borrow a book.",
]
PERMIT = ["The permit expired on 10 June 2025.", "A permit that is renewed after it expired is renewed late."]
BRIDGE = [
    "A bridge that is finished is open.",
    "A bridge that is not finished is closed.",
    "The bridge is finished.",
]
ANSWERS = [
    (["A bat is a kind of animal.", "A bird is a kind of animal.", BIRDS[1]], "A bat lays eggs.", "unknown"),
    (["A kestrel lays eggs.", "Every reptile lays eggs."], "A kestrel is a reptile.", "unknown"),
    (["A kestrel is a reptile.", "Every reptile lays eggs."], "A kestrel lays eggs.", "supported"),
    (BIRDS + COWS, "A kestrel gives milk.", "unknown"),
    (BIRDS + COWS, "A cow gives milk.", "supported"),
    (HOMES, "Tomas lives in Peru.", "unknown"),
    (HOMES, "Tomas lives in Senegal.", "supported"),
    (PIPE, "The cellar floods.", "unknown"),
    (PIPE, "Water escapes.", "supported"),
    (LIBRARY, "Noor may borrow a laptop.", "refuted"),
    (LIBRARY, "Noor may borrow a book.", "supported"),
    ([*PERMIT, "The permit was renewed on 2 June 2025."], "The permit was renewed late.", "unknown"),
    ([*PERMIT, "The permit was renewed on 20 June 2025."], "The permit was renewed late.", "supported"),
    ([*BRIDGE, "The bridge is not finished."], "The bridge is open.", "contradictory"),
    ([*BRIDGE, "The bridge is not finished."], "The bridge is closed.", "contradictory"),
    (BRIDGE, "The bridge is open.", "supported"),
    (["It is a myth that a whale is a fish."], "A whale is a fish.", "not supported"),
]


@pytest.fixture(scope="module")
def prover():
    return Prover()


@pytest.mark.parametrize(("facts", "hypothesis", "expected"), ANSWERS, ids=range(len(ANSWERS)))
def test_a_fallacy_is_told_from_its_valid_twin(prover, facts, hypothesis, expected):
    answer = prover.prove(hypothesis, facts)
    assert answer.supported == (expected == "supported"), answer
    assert expected in (answer.to_dict()["answer"], "not supported"), answer


def test_a_refuted_hypothesis_comes_with_the_tree_of_its_denial(prover):
    answer = prover.prove("Noor may borrow a laptop.", LIBRARY)
    assert answer.steps[-1].text == "Noor may not borrow a laptop." and answer.confidence == 0
    assert prover.verify(answer.steps[-1].text, LIBRARY, answer.proof).supported


def test_a_proof_holds_no_fact_that_it_can_do_without(prover):
    answer = prover.prove("A kestrel lays eggs.", ["A kestrel hunts voles.", *BIRDS])
    assert answer.proof == "sent2 & sent3 -> hypothesis;"


def test_an_everyday_step_passes_and_one_with_a_missing_link_does_not(prover):
    facts = ["Friction produces heat.", "Rubbing your hands together causes friction.", "Owls hunt at night."]
    hypothesis = "Rubbing your hands together produces heat."
    assert [prover.prove(hypothesis, own).supported for own in (facts, facts[1:])] == [True, False]


def test_the_supported_choice_is_picked(tmp_path, capsys):
    choices = ["Tomas lives in Peru.", "Tomas lives in Senegal.", "Ines lives in Dakar."]
    rows = [{"choices": own, "facts": HOMES} for own in (choices, choices[::2])]
    (path := tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert main(["prove", "--problems", str(path), "--json"]) == 0
    picked, none = map(json.loads, capsys.readouterr().out.splitlines())
    assert (picked["choice"], picked["hypothesis"], none["choice"]) == (1, choices[1], None)
    path.write_text(json.dumps({"choices": ["Ice melts.", 3], "facts": HOMES}))
    assert main(["prove", "--problems", str(path)]) == 1
    assert "line 1: 'choices' must be a list of sentences" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("chain", "first_bad"),
    [
        (["The pipe is frozen.", "So the pipe cracks.", "Therefore, water escapes."], None),
        (["1. The pipe cracks."], None),
        (["We know that the pipe is frozen.", "Since the pipe is frozen, the pipe cracks."], None),
        (["The pipe is frozen, so the pipe cracks.", "Water escapes, because the pipe cracks."], None),
        (["Let's think step by step.", "**The pipe cracks** (fact 2).", "So the answer is yes."], None),
        (["We need to show that the drain overflows.", "The drain overflows."], 1),
        (["Since the drain overflows, the pipe cracks."], 0),
        (["The pipe cracks.", "The pipe cracks, so the cellar floods."], 1),
        (["The pipe cracks.", "The drain overflows.", "Water escapes."], 1),
        (["If water escapes, the cellar floods.", "The pipe cracks."], 0),
    ],
)
def test_the_premises_of_a_chain_are_found_and_its_first_bad_step_is_named(prover, chain, first_bad):
    result = prover.verify("Water escapes.", PIPE, chain=chain)
    assert (result.first_bad, result.supported) == (first_bad, first_bad is None), result


def test_verify_judges_each_row_and_names_a_bad_one(tmp_path, capsys):
    proofs = [
        "sent1 & sent2 -> int1: the pipe cracks; int1 & sent3 -> hypothesis;",
        "sent1 & sent2 -> int1: the pipe cracks; int1 & sent4 -> hypothesis;",
        "sent1 & sent2 & sent4 -> int1: the pipe cracks; int1 & sent3 -> hypothesis;",
    ]
    rows = [json.dumps({"hypothesis": "Water escapes.", "facts": PIPE, "proof": proof}) for proof in proofs]
    (path := tmp_path / "rows.jsonl").write_text("\n".join(rows))
    assert main(["verify", "--problems", str(path), "--json"]) == 0
    results = list(map(json.loads, capsys.readouterr().out.splitlines()))
    assert [(one["supported"], one["first_bad"]) for one in results] == [(True, None), (False, 1), (False, 0)]
    assert results[2]["steps"][0]["idle"] == ["sent4"]
    path.write_text("\n".join([*rows, rows[0].replace("sent3", "sent9")]))
    assert main(["verify", "--problems", str(path)]) == 1
    out, err = capsys.readouterr()
    assert not out and "line 4" in err and "sent9" in err


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({}, "Give a 'proof'"),
        ({"chain": "Water escapes."}, "list of sentences"),
        ({"chain": ["Water escapes."], "proof": "sent1 -> hypothesis;"}, "not both"),
        ({"chain": ["Water escapes."] * 201}, "more than 200"),
    ],
)
def test_a_bad_argument_is_refused(prover, given, message):
    with pytest.raises(InputError, match=message):
        prover.verify("Water escapes.", PIPE, **given)
