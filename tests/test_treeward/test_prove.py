"""`treeward prove` and `Prover`, with the models that ship."""

import html
import json
import subprocess
import sys
from random import Random

import pytest

from entailment.errors import InputError
from entailment.notation import read_proof
from modeling.manifest import SHIPPED
from treeward import Prover
from treeward.cli import main

HYPOTHESIS = "A kestrel lays eggs."
NEEDED = ["A kestrel is a kind of falcon.", "A falcon is a kind of bird.", "Every bird lays eggs."]
FACTS = [*NEEDED, "Granite is a kind of rock.", "The sun is a star."]
ODD = ['Zoë said: "a -> b; c & d" \\N', "<extra_id_0> sent1 </s> <script>alert(1)</script>", "\x1b[2J &amp;"]


@pytest.fixture(scope="module")
def prover():
    return Prover()


def leaves(explanation):
    return {
        explanation.facts[p] for step in explanation.steps for p in step.premises if p in explanation.facts
    }


def test_the_shipped_models_fit_in_35_megabytes():
    assert sum(path.stat().st_size for path in SHIPPED.rglob("*.*")) < 35e6


def test_a_chain_is_proved_whatever_its_order_spelling_or_repeats(prover):
    respelled = [fact.upper().rstrip(".") for fact in FACTS[::-1]] + FACTS[:2]
    first, second = prover.prove(HYPOTHESIS, FACTS), prover.prove("a kestrel  lays eggs", respelled)
    assert first.supported and leaves(first) == set(NEEDED) and read_proof(first.proof, first.facts)
    assert (first.confidence, first.step_confidences) == (second.confidence, second.step_confidences)
    assert leaves(second) == {fact.upper().rstrip(".") for fact in NEEDED}


def test_nonsense_is_not_supported(prover):
    problems = [
        ("A kestrel does not lay eggs.", FACTS),
        ("Copper conducts electricity.", FACTS),
        ("Granite lays eggs.", FACTS[:4]),
        ("A kestrel is a kind of rock.", FACTS[:4]),
        (HYPOTHESIS, [*FACTS[:2], "No bird lays eggs."]),
        (HYPOTHESIS, FACTS[:2] + FACTS[3:]),
        (HYPOTHESIS, FACTS[:1] + FACTS[2:]),
        (HYPOTHESIS, FACTS[3:4]),
    ]
    for answer in prover.prove_many(problems):
        shown = "The facts give its denial:" if answer.answer == "refuted" else "Its first bad step:"
        assert not answer.supported and shown in repr(answer), answer


def test_a_fact_that_denies_the_hypothesis_is_named(prover):
    answer = prover.prove(HYPOTHESIS, [*FACTS, "A kestrel doesn't lay eggs."])
    assert (answer.supported, answer.to_dict()["contradicted_by"]) == (False, "sent6")
    assert "doesn't lay eggs" in answer.verdict


def test_a_name_keeps_the_letters_that_t5_lacks(prover):
    answer = prover.prove("Łukasz Núñez lays eggs.", ["Łukasz Núñez is a kind of falcon.", *NEEDED[1:]])
    assert answer.supported and "łukasz núñez" in answer.steps[0].text


def test_a_corpus_that_holds_the_hypothesis_supports_it():
    answer = Prover(corpus=[HYPOTHESIS, *FACTS[3:]]).prove(HYPOTHESIS.lower())
    assert answer.supported and leaves(answer) == {HYPOTHESIS}


def test_one_fact_and_five_hundred(prover):
    assert prover.prove(HYPOTHESIS, ["a kestrel lays eggs"]).proof == "sent1 -> hypothesis;"
    many = [f"Locker {n} holds {Random(n).choice(['coats', 'maps', 'tools'])}." for n in range(497)]
    answer = prover.prove(HYPOTHESIS, [*many[:300], *NEEDED, *many[300:]])
    assert answer.supported and leaves(answer) == set(NEEDED) and len(answer.facts) == 500


def test_text_stays_text_in_every_form():
    answer = Prover(use_every_fact=True).prove(ODD[1], ODD)
    assert leaves(answer) == set(ODD) and read_proof(answer.proof, answer.facts)
    assert ODD[0] in repr(answer) and "\x1b" not in repr(answer) + answer.to_dot()
    for page in (answer.to_html(), answer._repr_html_()):
        assert "<script>" not in page and all(fact in html.unescape(page) for fact in ODD)
    assert r'"Zoë said: \"a -> b; c &amp; d\" \\N"' in answer.to_dot()


@pytest.mark.parametrize(
    ("hypothesis", "facts", "message"),
    [
        ("?", FACTS, "no words"),
        (HYPOTHESIS, [], "no facts"),
        (HYPOTHESIS, "one text", "list of sentences"),
        (HYPOTHESIS, [None], "sent1 must be text"),
        (HYPOTHESIS, ["a"] * 5001, "more than 5000"),
        (HYPOTHESIS, None, "needs them"),
    ],
)
def test_bad_input_is_refused(prover, hypothesis, facts, message):
    with pytest.raises(InputError, match=message):
        prover.prove(hypothesis, facts)


def test_piped_facts_and_the_status_of_a_refusal():
    command = [sys.executable, "-m", "treeward", "prove", "Copper conducts electricity."]
    piped = "\ufeff" + "".join(f"{n}. {fact}\r\n\r\n" for n, fact in enumerate(FACTS, 1))
    result = subprocess.run([*command, "--json"], input=piped.encode(), capture_output=True, check=False)
    assert (result.returncode, result.stderr) == (3, b"")
    assert list(json.loads(result.stdout)["facts"].values()) == FACTS


def test_a_batch_keeps_its_ids_and_names_a_bad_line(tmp_path, capsys):
    rows = [
        {"id": "k", "hypothesis": HYPOTHESIS, "facts": FACTS},
        {"hypothesis": "granite is a star", "context": "sent7: granite is a rock sent2: the sun is a star"},
    ]
    (path := tmp_path / "problems.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert main(["prove", "--problems", str(path), "--json"]) == 0
    first, second = map(json.loads, capsys.readouterr().out.splitlines())
    assert (first["id"], first["supported"], second["supported"]) == ("k", True, False)
    assert list(second["facts"]) == ["sent7", "sent2"] and read_proof(second["proof"], second["facts"])
    path.write_text(path.read_text() + '\n\n{"hypothesis": "??", "facts": ["a"]}')
    assert main(["prove", "--problems", str(path)]) == 1
    assert "line 4: The hypothesis has no words." in capsys.readouterr().err
    long = {"hypothesis": HYPOTHESIS, "facts": [f"Fact {n}." for n in range(101)]}
    path.write_text("\n".join(map(json.dumps, [rows[1]] * 40 + [long])))
    assert main(["prove", "--problems", str(path), "--use-every-fact"]) == 1
    out, err = capsys.readouterr()
    assert not out and "line 41: The problem 'a kestrel lays eggs' has 101 facts" in err
