import os
import subprocess
import sys
from dataclasses import replace
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entailment.config import DataConfig
from entailment.dataset import SPLITS
from entailment.errors import InputError
from entailment.generated import dataset
from entailment.generated.checker import Checker
from entailment.generated.lexicon import Lexicon
from entailment.generated.problems import ANSWERS, LogicProblem, generate_problem, problem_named
from entailment.generated.words import adjective, noun, verb
from entailment.tree import Step, Tree

quick = settings(max_examples=25, deadline=None, derandomize=True)


def problems(answers):
    return st.builds(
        generate_problem,
        st.integers(0, 10**6),
        st.sampled_from(SPLITS),
        depth=st.integers(1, 5),
        distractors=st.integers(0, 8),
        answer=st.sampled_from(answers),
    )


@pytest.fixture(scope="module")
def checker():
    lexicon = Lexicon([], "train", Random(0))
    lexicon.people = False
    lexicon.words = {
        "a": {"name": "Juno"},
        "K": noun("heron"),
        "A": verb("build nests"),
        "B": adjective("tame"),
    }
    return Checker(LogicProblem("", (), "", "unknown", None, (), lexicon, {}))


@pytest.mark.parametrize(
    ("premises", "conclusion", "expected"),
    [
        (["Juno is a heron.", "Every heron builds nests."], "Juno builds nests.", "valid"),
        (["juno is a heron", "if something is a heron , it builds nests"], "juno builds nests", "valid"),
        (["Juno is a heron.", "Only herons build nests."], "Juno builds nests.", "unknown"),
        (["Juno is a heron.", "No heron is tame."], "Juno is tame.", "invalid"),
        (["Juno is a heron.", "Tame herons build nests."], "Juno builds nests.", "unknown"),
        (["Nothing is tame unless it builds nests."], "Whatever is tame builds nests.", "valid"),
        (["Not all herons are tame."], "Some herons are not tame.", "valid"),
        (["Juno is a heron.", "Juno is not a heron."], "Juno is tame.", "undecided"),
        (["Juno is a heron."], "Juno is a herron.", "unreadable"),
        (["Juno is a heron."], "", "unreadable"),
        (["Juno is a heron."], "Juno is a heron" + " and is a heron" * 500, "unreadable"),
    ],
    ids=range(11),
)
def test_steps_in_any_wording(checker, premises, conclusion, expected):
    assert checker.verdict(premises, conclusion) == expected
    assert checker.step_is_sound(premises, conclusion) == (expected == "valid")


def test_a_strict_step_needs_every_premise(checker):
    step = ["Juno is a heron.", "Juno is tame.", "Herons build nests."], "Juno builds nests."
    assert checker.step_is_sound(*step)
    assert not checker.step_is_sound(*step, strict=True)


@quick
@given(problems(ANSWERS))
def test_the_answer_is_what_the_facts_give(problem):
    expected = {"supported": "valid", "refuted": "invalid", "unknown": "unknown"}[problem.answer]
    assert Checker(problem).verdict(problem.facts, problem.hypothesis) == expected
    assert (problem.tree is None) == (problem.answer == "unknown")


@quick
@given(problems(["supported", "refuted"]))
def test_gold_trees_are_sound_and_damaged_ones_are_not(problem):
    checker, tree, denial = Checker(problem), problem.tree, problem.answer == "refuted"
    assert checker.tree_is_sound(tree, denial=denial, strict=True)
    assert not checker.tree_is_sound(tree, denial=not denial)
    assert not checker.tree_is_sound(Tree(tree.facts, tree.steps[:-1]), denial=denial)
    assumed = Tree((tree.steps[-1].conclusion,), (Step((0,), tree.steps[-1].conclusion),))
    assert not checker.tree_is_sound(assumed, denial=denial)
    distractors = sorted(set(range(len(tree.facts))) - tree.leaves[-1])
    for index, step in enumerate(tree.steps):
        for damaged in [
            replace(step, premises=step.premises[1:]),
            replace(step, conclusion=f"{step.conclusion} blorp"),
            *(replace(step, premises=(other, *step.premises[1:])) for other in distractors[:2]),
        ]:
            steps = (*tree.steps[:index], damaged, *tree.steps[index + 1 :])
            assert not checker.tree_is_sound(Tree(tree.facts, steps), denial=denial)


@pytest.mark.parametrize("depth", [1, 4, 15])
def test_depth_and_distractors_are_as_asked(depth):
    tree = generate_problem(0, depth=depth, distractors=6).tree
    heights = [0] * len(tree.facts)
    for step in tree.steps:
        heights.append(1 + max(heights[premise] for premise in step.premises))
    assert heights[-1] == depth
    assert len(tree.facts) - len(tree.leaves[-1]) == 6


def test_a_cached_data_set_reads_back_and_passes_the_checker(tmp_path, monkeypatch):
    monkeypatch.setattr(dataset, "cache_folder", lambda: tmp_path)
    first = DataConfig(name="logic", limit=10).load("dev").problems
    monkeypatch.delattr(dataset, "generate_problem")
    second = DataConfig(name="logic", task=2, limit=10).load("dev").problems
    assert len(first) == 10
    for bare, distracted in zip(first, second, strict=True):
        assert len(distracted.facts) == len(bare.facts) + dataset.DISTRACTORS
        assert all(Checker.of(one).tree_is_sound(one.gold, strict=True) for one in (bare, distracted))
    with pytest.raises(InputError, match="another version"):
        Checker.of(replace(first[0], facts=("a fact from elsewhere",)))


def test_another_process_generates_the_same():
    code = (
        "from random import Random; from entailment.generated import problems, steps;"
        "print(ascii([steps.generate_steps(40, Random(1)), problems.generate_problem(7, depth=4).tree]))"
    )
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": seed}, text=True
        )
        for seed in "12"
    }
    assert len(outputs) == 1
    assert ascii(generate_problem(7, depth=4).tree) in outputs.pop()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: generate_problem(0, depth=0), "depth"),
        (lambda: generate_problem(0, distractors=10**6), "distractors"),
        (lambda: generate_problem(0, answer="true"), "answer"),
        (lambda: problem_named("Mercury_7"), "not the id"),
        (lambda: DataConfig(name="logic").load_corpus(), "no corpus"),
        (lambda: dataset.fetch(3, "dev"), "Tasks 1 and 2"),
    ],
)
def test_bad_requests_are_refused(call, message):
    with pytest.raises(InputError, match=message):
        call()
