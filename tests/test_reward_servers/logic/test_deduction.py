from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise, product
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entailment.generated.problems import generate_problem
from entailment.generated.steps import generate_steps
from entailment.sentences import plain
from entailment.tree import Step, Tree
from reward_servers.logic.deduction import Outcome, decide, denial_of, derive

quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)
WORDS = (
    "if then unless only not no all every some a the and or but either neither nor that who is are was has "
    "may must it they than before being ann bird birds red taller sings owns 5 kg may 2024 x , ; 's _ non-"
)
jumbles = st.lists(st.sampled_from(WORDS.split()), max_size=12).map(" ".join)
NAMES = ["".join(letters) + "ok" for letters in product("bdfgklmnpr", "aeiou", "vz")]


@pytest.fixture(scope="module")
def generated():
    return [
        step._replace(premises=tuple(map(plain, step.premises)), conclusion=plain(step.conclusion))
        for step in generate_steps(200, Random(0), "train")
    ]


def test_a_proof_names_its_premises_and_shows_each_reading():
    decision = decide(["pip is a wren", "oslo is cold", "every wren sings"], "pip sings")
    assert (decision.outcome, decision.used) == (Outcome.PROVED, (0, 2))
    assert decision.readings == ("wren(pip)", "cold(oslo)", "every x: wren(x) → sings(x)", "sings(pip)")


@pytest.mark.parametrize(
    ("premises", "conclusion", "words"),
    [
        (["every wren sings", "pip sings"], "pip is a wren", "but not the reverse"),
        (["every wren sings", "pip is a wren"], "zazu sings", 'No premise speaks of "zazu"'),
        (["ann hopes that pip sings"], "pip sings", 'passes over "ann hopes that"'),
    ],
)
def test_a_fallacy_says_what_is_missing(premises, conclusion, words):
    decision = decide(premises, conclusion)
    assert decision.outcome is Outcome.FALLACY and words in decision.reason


@pytest.mark.parametrize(
    ("sentence", "denial"),
    [
        ("Pip sings.", "Pip does not sing."),
        ("Birds swim.", "Birds do not swim."),
        ("Some birds swim.", "No birds swim."),
        ("Every bird swims.", "Not every bird swims."),
        ("Ann must pay.", "Ann need not pay."),
        ("Ann must not pay.", "Ann may pay."),
        ("Plan A is cheap.", "Plan A is not cheap."),
        ("If it rains, we stay.", "It is not true that if it rains, we stay."),
    ],
)
def test_a_denial_is_worded_plainly(sentence, denial):
    assert denial_of(sentence) == denial


@pytest.mark.parametrize(
    "text",
    [
        "",
        " ",
        "🙂🙂",
        "猫は動物です",
        "for (i = 0; i < n; i++) {}",
        "a " * 1000,
        "1," * 1000,
        "non-" * 500 + "a",
    ],
    ids=lambda text: text[:12],
)
def test_odd_text_is_left_open(text):
    for premises, conclusion in (([text], "ann is tall"), (["ann is tall"], text)):
        assert decide(premises, conclusion).outcome is Outcome.OPEN
        assert derive(premises, conclusion).outcome is Outcome.OPEN


@quick
@given(st.lists(jumbles | st.text(max_size=30), max_size=3), jumbles)
def test_any_words_get_an_answer(premises, conclusion):
    assert len(decide(premises, conclusion).readings) == len(premises) + 1
    assert derive(premises, conclusion).outcome is not Outcome.FALLACY
    assert denial_of(conclusion) != conclusion


def test_decisions_agree_with_the_generator(generated):
    # The generator calls a step unknown where the reader refutes a rule by assuming that it has a case.
    allowed = {"valid": {Outcome.PROVED}, "invalid": {Outcome.REFUTED, Outcome.FALLACY}}
    allowed["unknown"] = allowed["invalid"]
    outcomes = [(step, decide(step.premises, step.conclusion).outcome) for step in generated]
    decided = [(step, outcome) for step, outcome in outcomes if outcome is not Outcome.OPEN]
    assert [step for step, outcome in decided if outcome not in allowed[step.verdict]] == []
    assert len(decided) > 0.35 * len(generated)


@quick
@given(st.data())
def test_the_order_of_premises_changes_nothing(generated, data):
    premises, conclusion, *_ = data.draw(st.sampled_from(generated))
    shuffled = data.draw(st.permutations(premises))
    one, other = decide(premises, conclusion), decide(shuffled, conclusion)
    assert (one.outcome, one.reason) == (other.outcome, other.reason)
    assert {premises[number] for number in one.used} == {shuffled[number] for number in other.used}


def test_threads_get_the_same_decisions(generated):
    steps = [step[:2] for step in generated[:60]]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda step: decide(*step), steps)) == [decide(*step) for step in steps]


@settings(quick, max_examples=12)
@given(st.integers(0, 1000), st.integers(1, 4), st.sampled_from(["supported", "refuted", "unknown"]))
def test_a_derivation_has_the_right_answer_and_only_proved_steps(seed, depth, answer):
    problem = generate_problem(seed, "train", depth=depth, distractors=4, answer=answer)
    facts = tuple(map(plain, problem.facts))
    derivation = derive(facts, plain(problem.hypothesis))
    expected = {"supported": Outcome.PROVED, "refuted": Outcome.REFUTED}.get(answer)
    assert derivation.outcome in (expected, Outcome.OPEN)
    sentences = Tree(facts, derivation.steps).sentences
    for step in derivation.steps:
        decision = decide([sentences[number] for number in step.premises], step.conclusion)
        assert (decision.outcome, len(decision.used)) == (Outcome.PROVED, len(step.premises))


def test_a_proof_is_split_into_steps_in_the_facts_words():
    facts = ["Every bird lays eggs.", "Oslo is cold.", "Pip is a wren.", "A wren is a kind of bird."]
    assert derive(facts, "Pip lays eggs.").steps == (
        Step((2, 3), "Pip is a bird."),
        Step((0, 4), "Pip lays eggs."),
    )
    refutation = derive(facts, "Pip does not lay eggs.")
    assert (refutation.outcome, refutation.steps[-1].conclusion) == (Outcome.REFUTED, "Pip lays eggs.")


def test_only_a_clash_that_touches_the_proof_spoils_it():
    facts = ["pip is a wren", "every wren sings", "zazu is a wren", "zazu is not a wren"]
    assert derive(facts, "pip sings")[:2] == (Outcome.PROVED, (0, 1))
    assert derive(facts, "zazu sings")[:2] == (Outcome.CONTRADICTORY, (2, 3))


def test_a_chain_of_places_is_found_among_a_hundred_facts():
    facts = [f"{NAMES[number]} is in {NAMES[number // 3]}" for number in range(1, 100)]
    derivation = derive([*facts, f"ann lives in {NAMES[99]}"], f"ann lives in {NAMES[0]}")
    assert derivation[:2] == (Outcome.PROVED, (0, 2, 10, 32, 98, 99))
    assert all(len(step.premises) == 2 for step in derivation.steps)


def test_rules_that_call_for_endless_things_are_given_up_on():
    kinds = [*NAMES[:99], NAMES[0]]
    facts = [f"every {one} owns a {other}" for one, other in pairwise(kinds)]
    assert derive([*facts, f"ann is a {kinds[0]}"], f"ann owns a {kinds[3]}").outcome is Outcome.OPEN
