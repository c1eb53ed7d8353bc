"""Verdicts on steps, trees and chains, and the repair of a tree. A scripted model makes each case certain."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from entailment.inference import Inference
from entailment.state import State
from entailment.tree import Step, Tree
from reward_servers.roles import Models
from search.repair import Repair
from verifier.conflict import denied_by
from verifier.negation import denies, negated
from verifier.step import judge_steps
from verifier.tree import judge_trees


class Words(Models):
    """A step is valid if its premises hold every word of its conclusion. A premise with none is idle."""

    def ask(self, role, questions):
        return [
            [float(set(conclusion.split()) <= set(" ".join(premises).split())), 0.0]
            + [float(set(premise.split()).isdisjoint(conclusion.split())) for premise in premises]
            for *premises, conclusion in questions
        ]


class Scripted(Models):
    def __init__(self, answers):
        self.answers = answers

    def ask(self, role, questions):
        return [self.answers[question] for question in questions]


def mended(tree, models=None, exhaustive=False):
    models = models or Words()
    start = State(tree.steps[-1].conclusion, tree.facts, exhaustive)
    return Repair(None, models).mended([start], judge_trees(models, [tree]))[0]


@pytest.mark.parametrize(("without", "idle"), [(0.9, (1,)), (0.1, ())])
def test_a_premise_is_idle_only_if_the_step_follows_without_it(without, idle):
    models = Scripted({("a", "b", "c"): [0.9, 0.0, 0.1, 0.8], ("a", "c"): [without, 0.0, 0.0]})
    (verdict,) = judge_steps(models, [Inference(("a", "b"), "c")])
    assert (verdict.follows, verdict.idle, verdict.holds) == (True, idle, not idle)


def test_a_step_that_a_search_found_must_be_surer_than_a_given_one():
    models, tree = Scripted({("a", "b"): [0.6, 0.0, 0.0]}), Tree(("a",), (Step((0,), "b"),))
    assert judge_steps(models, [Inference(("a",), "b")])[0].holds and not judge_trees(models, [tree])[0].holds


def test_a_tree_needs_every_step_and_every_premise():
    facts = ("p", "q", "r")
    sound, broken, padded = judge_trees(
        Words(),
        [
            Tree(facts, (Step((0, 1), "p q"), Step((2, 3), "p q r"))),
            Tree(facts, (Step((0, 1), "p q z"), Step((2, 3), "p q r"))),
            Tree(facts, (Step((0, 1), "p q"), Step((2, 3), "p q"))),
        ],
    )
    assert [tree.first_bad for tree in (sound, broken, padded)] == [None, 0, 1]
    assert (sound.confidence, broken.confidence, padded.steps[1].idle) == (1, 0, (0,))


def test_repair_merges_a_garbled_step_drops_an_idle_fact_and_adds_a_missing_one():
    tree = Tree(("p", "q", "r", "x"), (Step((0, 3), "p z"), Step((1, 4), "p q r")))
    assert mended(tree).tree.steps == (Step((0, 1, 2), "p q r"),)
    assert mended(Tree(("p", "x"), (Step((0, 1), "p"),)), exhaustive=True) is None


def test_repair_leaves_no_step_that_copies_its_premise():
    steps = (Step((0,), "p"), Step((1, 2), "p q"), Step((3,), "p q"))
    assert mended(Tree(("p", "q"), steps)).tree.steps == (Step((0, 1), "p q"),)


def test_steps_that_pass_one_by_one_do_not_add_up_to_what_the_leaves_cannot_give():
    tree = Tree(("a", "b", "c"), (Step((0, 1), "d"), Step((2, 3), "h")))
    steps = {("a", "b", "d"): [0.95, 0, 0, 0], ("c", "d", "h"): [0.95, 0, 0, 0]}
    assert mended(tree, Scripted(steps | {("a", "b", "c", "h"): [0.9, 0, 0, 0, 0]})).tree == tree
    assert mended(tree, Scripted(steps | {("a", "b", "c", "h"): [0.01, 0, 0, 0, 0]})) is None


@st.composite
def trees(draw):
    words = st.text("pqrxy", min_size=1, max_size=3).map(" ".join)
    facts, steps = tuple(draw(st.lists(words, min_size=1, max_size=4, unique=True))), []
    for _ in range(draw(st.integers(1, 3))):
        premises = draw(st.sets(st.integers(0, len(facts) + len(steps) - 1), min_size=1, max_size=3))
        steps.append(Step(tuple(sorted(premises)), draw(words)))
    return Tree(facts, tuple(steps)).pruned()


@given(trees())
def test_repair_finds_a_proof_exactly_where_there_is_one(tree):
    found, hypothesis = mended(tree), tree.steps[-1].conclusion
    assert bool(found) == (set(hypothesis.split()) <= set(" ".join(tree.facts).split()))
    if found:
        assert (
            found.tree.is_sound and all(found.tree.connected) and judge_trees(Words(), [found.tree])[0].holds
        )
        assert (found.tree.facts, found.tree.steps[-1].conclusion) == (tree.facts, hypothesis)


@pytest.mark.parametrize("sentence", ["ice is cold", "fish can swim", "plants need light", "a fox has fur"])
def test_a_negation_denies_its_sentence(sentence):
    assert denies(negated(sentence), sentence) and not denies(sentence, sentence)
    assert not denies(negated(sentence), "stones are hard")


def test_a_fact_that_denies_a_leaf_is_a_conflict_and_one_that_denies_a_spare_fact_is_not():
    facts = ("the lamp is on", "a lamp that is on gives light", "it is late", "it isn't late")
    steps = (Step((0, 1), "the lamp gives light"),)
    assert denied_by(Tree(facts, steps)) == ()
    assert denied_by(Tree((*facts, "The lamp is not on."), steps)) == (0, 4)
