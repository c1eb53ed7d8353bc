import sys
from concurrent.futures import ThreadPoolExecutor
from random import Random
from unittest import mock

import pytest
import snowballstemmer
import torch

from entailment.problem import Problem
from entailment.state import State
from entailment.tree import Step, Tree
from modeling.hardware import Hardware
from modeling.lexicon import stems
from policy.lexical.precedents import FILE, Precedents
from policy.storage import load_policy, without_adapters
from treeward.cli import main
from treeward.runs.log import HISTORY, read_log

FACTS = ("ants dig", "bees fly", "cows moo", "dogs bark")


def problem(hypothesis, *premises):
    steps = tuple(Step(own, hypothesis) for own in premises)
    return Problem(hypothesis, hypothesis, FACTS, ("",) * len(FACTS), False, Tree(FACTS, steps))


REMEMBERED = Precedents({}).extended([problem("one", (0, 1), (2, 4)), problem("two", (0, 1))])


def test_facts_and_pairs_are_counted_whatever_their_spelling():
    facts, pairs = REMEMBERED.counts("three", ("Ants dig.", *FACTS[1:], "eels swim"))
    assert facts.tolist() == [[2, 0, 1], [2, 0, 1], [1, 1, 1], [0, 2, 0], [0, 0, 0]]
    assert pairs[0].tolist() == pairs[:, 0].tolist() == [[0, 0], [2, 0], [0, 1], [0, 0], [0, 0]]


def test_a_problem_never_sees_its_own_tree():
    others = Precedents({}).extended([problem("two", (0, 1))])
    for ours, expected in zip(REMEMBERED.counts("One.", FACTS), others.counts("three", FACTS), strict=True):
        assert ours.tolist() == expected.tolist()


def test_a_tree_that_comes_in_several_tasks_counts_once_and_keeps_its_distractors():
    again = REMEMBERED.extended([problem("two", (0, 1)).with_facts([0, 1])])
    assert again.trees == REMEMBERED.trees


def test_no_text_is_stored(tmp_path):
    REMEMBERED.save(tmp_path)
    assert Precedents.load(tmp_path).trees == REMEMBERED.trees
    assert "ants" not in (tmp_path / FILE).read_text()


def test_precedents_move_a_choice_and_the_order_of_the_facts_does_not(make_policy):
    policy = make_policy(pointer=False)

    def choices(facts):
        (proposal,) = policy.propose([State("three", facts, False)], 100)
        return {(frozenset(facts[p] for p in a.premises), a.final): logp for a, logp in proposal.candidates}

    before = choices(FACTS[:2])
    policy.remember(REMEMBERED)
    assert before != pytest.approx(choices(FACTS[:2]), abs=1e-4)
    pair = [key for key in before if len(key[0]) == 2]
    assert [choices(FACTS[1::-1])[key] for key in pair] == pytest.approx(
        [choices(FACTS[:2])[key] for key in pair], abs=1e-5
    )


def test_merging_adapters_changes_no_choice(make_policy, toy_problems):
    policy, starts = make_policy(lora_rank=2), [one.start for one in toy_problems]
    for ours, merged in zip(
        *(one.propose(starts, 3) for one in (policy, without_adapters(policy))), strict=True
    ):
        assert dict(merged.candidates) == pytest.approx(dict(ours.candidates), abs=1e-4)


def test_the_warm_start_ends_with_the_scorer_alone_and_resumes_there(
    toy_root, tiny_t5, toy_problems, tmp_path
):
    fit = [
        "fit",
        "policy",
        f"data.root={toy_root}",
        "data.task=2",
        "data.limit=12",
        f"policy.model={tiny_t5}",
    ]
    fit += ["warm_start.epochs=1", "scoring.traces=0", "policy.precision=fp32"]
    assert main([*fit, "policy.scorer_epochs=0", f"run_dir={tmp_path / 'joint'}"]) == 0
    with mock.patch("treeward.training.stages.ScorerFit", side_effect=KeyboardInterrupt):
        assert main([*fit, f"run_dir={tmp_path / 'both'}"]) != 0
    with mock.patch("treeward.training.stages.WarmStart", side_effect=AssertionError):
        assert main([*fit, f"run_dir={tmp_path / 'both'}"]) == 0
    assert {row["stage"] for row in read_log(tmp_path / "both" / HISTORY)} == {"warm_start", "overlap_scorer"}
    joint, both = (load_policy(tmp_path / name / "model", Hardware.choose()) for name in ("joint", "both"))
    assert (joint.trust, joint.precedents, both.trust) == (1, None, 0.4) and both.precedents.trees
    torch.testing.assert_close(both.t5.state_dict(), joint.t5.state_dict())
    assert not torch.equal(both.overlap_scorer.set.weight, joint.overlap_scorer.set.weight)


def test_threads_get_the_right_stems():
    rng, before = Random(0), sys.getswitchinterval()
    words = ["".join(rng.choices("abcdeilnorst", k=7)) + "izations" for _ in range(2000)]
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(2) as pool:
            found = [stem for (stem,) in pool.map(stems, words)]
    finally:
        sys.setswitchinterval(before)
    assert found == snowballstemmer.stemmer("english").stemWords(words)
