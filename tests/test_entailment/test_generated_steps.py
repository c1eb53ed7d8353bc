import json
import re
from collections import Counter
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entailment.dataset import SPLITS
from entailment.errors import InputError
from entailment.generated import words
from entailment.generated.checker import equivalent
from entailment.generated.forms import forms
from entailment.generated.grammar import sentence, templates
from entailment.generated.lexicon import Lexicon
from entailment.generated.reader import Reader
from entailment.generated.resources import load
from entailment.generated.statement import idle_premises, read_statement, valid_if_inhabited, verdict
from entailment.generated.steps import NEGATION, generate_steps


@pytest.fixture(scope="module")
def steps():
    return generate_steps(1000, Random(0))


def statements(text):
    return tuple(map(read_statement, text.split(";")))


def test_every_form_is_valid_and_needs_all_its_premises():
    for form in {*forms("dev"), *forms("test")}:
        assert verdict(form.step[:-1], form.step[-1]) == "valid", form.name
        assert not idle_premises(form.step[:-1], form.step[-1]), form.name


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ("is(a,B); all(A,B); is(a,A)", "unknown"),
        ("is(a,A); all(and(A,B),C); is(a,C)", "unknown"),
        ("is(a,A); all(A,not(B)); is(a,B)", "invalid"),
        ("is(a,must(Y)); is(a,may(Y))", "valid"),
        ("is(a,may(Y)); is(a,must(Y))", "unknown"),
        ("is(a,lives(y)); is(w,in(y)); is(a,lives(w))", "unknown"),
        ("is(i,partof(j)); is(j,partof(i))", "invalid"),
        ("is(a,exactly(W,n2)); is(a,over(W,n2))", "invalid"),
        ("is(a,exactly(W,n10)); is(a,over(W,n9))", "valid"),
        ("P; not(P); Q", None),
    ],
)
def test_verdicts(step, expected):
    *premises, conclusion = statements(step)
    assert verdict(premises, conclusion) == expected


def test_a_step_that_rests_on_existential_import_is_recognised():
    premises = statements("all(K,L); all(K,M)")
    assert valid_if_inhabited(premises, read_statement("some(L,M)"))
    assert not valid_if_inhabited(premises, read_statement("some(L,N)"))


def test_no_surface_cue_gives_the_label(steps):
    median = sorted(len(" ".join(step.premises)) for step in steps)[len(steps) // 2]
    cues = [
        lambda step: len(step.premises) == 2,
        lambda step: any(premise.startswith(("Some ", "At least one", "Not ")) for premise in step.premises),
        lambda step: len(" ".join(step.premises)) > median,
        lambda step: bool(NEGATION.search(step.conclusion)),
        lambda step: bool(NEGATION.search(" ".join(step.premises))),
    ]
    for cue in cues:
        for side in (True, False):
            labels = [step.verdict == "valid" for step in steps if cue(step) == side]
            assert 0.42 < sum(labels) / len(labels) < 0.58


def test_steps_are_varied_and_well_formed(steps):
    assert len({step.form for step in steps}) > 70
    assert len(Counter(step.change for step in steps)) > 15
    assert 0.08 < sum(bool(step.idle) for step in steps) / sum(not step.change for step in steps) < 0.25
    for step in steps:
        assert (step.verdict == "valid") == (step.change == "")
        assert 1 <= len(step.premises) <= 4
        assert all(re.fullmatch(r"[A-Z][^{}]+\.", text) for text in (*step.premises, step.conclusion))


def test_labels_agree_with_the_sentences_as_read_back(monkeypatch):
    lexicons = []

    def recorded(*arguments):
        lexicons.append(Lexicon(*arguments))
        return lexicons[-1]

    monkeypatch.setattr("entailment.generated.steps.Lexicon", recorded)
    for seed in range(150):
        for step in generate_steps(2, Random(seed), SPLITS[seed % 3])[-1:]:
            reader = Reader(lexicons[-1])
            *premises, conclusion = (reader.readings(text)[0] for text in (*step.premises, step.conclusion))
            assert verdict(premises, conclusion) == step.verdict, step


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.integers(0, 10**6), st.sampled_from(SPLITS))
def test_a_sentence_has_one_meaning(seed, split):
    rng = Random(seed)
    form = rng.choice(forms(split))
    lexicon = Lexicon(form.step, split, rng)
    for statement in form.step:
        text = sentence(statement, lexicon, split, rng)
        readings = Reader(lexicon).readings(text)
        assert readings and all(equivalent(statement, reading) for reading in readings), text


def test_splits_share_no_forms_wordings_or_words_of_their_own():
    own_steps = [form.step for split in SPLITS for form in forms(split) if form.name in load("forms")[split]]
    assert len(own_steps) == len(set(own_steps))
    for options in templates(people=True).values():
        assert len({(one.parts, one.split) for one in options}) == len({one.parts for one in options})
    owners = {}
    for field in load("fields")["fields"].values():
        for key in ("nouns", "adjectives", "verbs", "clauses", "actions", "relations"):
            for entry in filter(None, field.get(key, "").split(", ")):
                assert owners.setdefault(entry, field["split"]) == field["split"], entry
    for split in SPLITS:
        rng = Random(0)
        coined = [words.coin("noun", split, rng) for _ in range(300)]
        alike = [words.coin("noun", split, rng, like=word) for word in coined]
        for entry in [*load("fields")["names"][split].split(", "), *coined, *alike]:
            assert owners.setdefault(entry, split) == split, entry


def test_training_steps_use_nothing_that_is_held_out(steps):
    text = " ".join(sentence for step in steps for sentence in step.premises).lower()
    assert {step.form for step in steps} <= set(load("forms")["train"])
    assert not re.search("provided that|as long as|every single|each and every|umpus|ompus", text)
    assert (
        "as long as" in " ".join(step.premises[0] for step in generate_steps(60, Random(0), "test")).lower()
    )


def test_the_vocabulary_borrows_no_name_or_property_from_prontoqa(real_data):
    lines = (real_data / "logic" / "prontoqa.jsonl").read_text().splitlines()
    theirs = set(re.findall(r"\w+", " ".join(" ".join(json.loads(line)["facts"]) for line in lines).lower()))
    fields = load("fields")
    lists = [field[key] for field in fields["fields"].values() for key in ("nouns", "adjectives")]
    assert not theirs & set(", ".join([*lists, *fields["names"].values()]).lower().split(", "))


def test_an_unknown_split_is_refused():
    with pytest.raises(InputError, match="train, dev or test"):
        generate_steps(1, Random(0), "validation")
