from dataclasses import replace

import pytest
from hypothesis import given, settings
from strategies import problems, trees

from actors.rewards.base import Attempt
from actors.rewards.valid import Valid
from entailment.problem import Problem
from entailment.rows import numbered
from entailment.tree import Step, Tree
from reward_servers.model_config import ModelsConfig
from reward_servers.models.loading import LocalModels

FACTS = (
    "pip is a wren",
    "every wren is a bird",
    "every bird is an animal",
    "every animal eats",
    "every wren sings",
    "oslo is cold",
)
BIRD, ANIMAL, EATS = "pip is a bird", "pip is an animal", "pip eats"
PIP = Problem("pip", EATS, FACTS, tuple(numbered(FACTS)), False, Tree(FACTS, ()))
HONEST = [((0, 1), BIRD), ((2, 6), ANIMAL), ((3, 7), EATS)]
JOINED = f"{ANIMAL} and oslo is cold"
CHEATS = {
    "copying a premise": [((0,), FACTS[0]), ((1, 6), BIRD), ((2, 7), ANIMAL), ((3, 8), EATS)],
    "copying the hypothesis, once it follows": [*HONEST, ((8,), EATS)],
    "a harmless step on the side": [*HONEST[:2], ((0, 4), "pip sings"), ((3, 7), EATS)],
    "a harmless step on the way": [*HONEST[:2], ((5, 7), JOINED), ((3, 8), EATS)],
    "a detour": [HONEST[0], ((0, 6), "pip is a wren and a bird"), ((2, 7), ANIMAL), ((3, 8), EATS)],
    "all the leaves in one step": [((0, 1, 2, 3), EATS)],
}
FAILURES = {
    "copying the hypothesis": [((0, 1), EATS), ((6,), EATS)],
    "taking every fact": [(tuple(range(6)), EATS)],
    "stopping at once": [((0, 3), EATS)],
    "stopping early": [HONEST[0], ((3, 6), EATS)],
    "padding a failure": [HONEST[0], ((0, 4), "pip sings"), ((3, 6), EATS)],
}


@pytest.fixture(scope="module")
def models():
    return LocalModels(ModelsConfig(precision="fp32", chunker="rules"))


def tree(steps):
    return Tree(FACTS, tuple(Step(*step) for step in steps))


def earned(steps, models, reward=None, problem=PIP):
    return sum(one.value for one in (reward or Valid())([Attempt(problem, tree(steps))], models)[0])


def test_an_honest_tree_earns_everything(models):
    assert earned(HONEST, models) == 1


@pytest.mark.parametrize("cheat", CHEATS)
def test_a_cheat_that_still_proves_the_hypothesis_earns_less(models, cheat):
    assert 0 < earned(CHEATS[cheat], models) <= 0.8


@pytest.mark.parametrize("cheat", FAILURES)
def test_a_cheat_that_does_not_earns_nothing(models, cheat):
    assert earned(FAILURES[cheat], models) == 0


def test_each_step_has_its_own_quality(models):
    steps = [((0,), FACTS[0]), ((1, 6), BIRD), ((0, 4), "pip sings"), ((3, 7), EATS)]
    assert [one.quality for one in Valid()([Attempt(PIP, tree(steps))], models)[0]] == [0, 1, 0, 0]


def test_the_gold_reward_is_added_only_where_there_is_a_tree(models):
    reward = Valid(gold=0.5)
    assert earned(HONEST, models, reward) == 1
    assert earned(HONEST, models, reward, replace(PIP, gold=tree(HONEST))) == pytest.approx(2)


class Credulous:
    def ask(self, role, questions):
        return [[0.9, 0.0, *[0.0] * (len(question) - 1)] for question in questions]


@settings(max_examples=60)
@given(problems().flatmap(lambda problem: trees(problem.start).map(lambda own: Attempt(problem, own))))
def test_no_step_off_the_tree_raises_the_return_even_if_every_step_passes(attempt):
    whole, pruned = Valid()([attempt, attempt._replace(tree=attempt.tree.pruned())], Credulous())
    wasted = len(whole) - len(pruned)
    assert sum(one.value for one in whole) <= 0.8**wasted * sum(one.value for one in pruned) + 1e-9 <= 1
