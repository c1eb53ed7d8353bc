from dataclasses import replace

import pytest

from actors.episode import Episode, LogProbabilities, Transition
from actors.rewards.base import StepReward
from entailment.problem import Problem
from entailment.state import Action
from entailment.tree import Tree
from learner.config import PpoConfig
from learner.credit import experiences

GROUP = PpoConfig(baseline="group", separate=True)
FACTS = ("a", "b", "c")


def episode(name, premises, conclusion, earned, quality=0.0):
    """Two steps, of which the first is the one in question."""
    problem = Problem(name, name, FACTS, FACTS, False, Tree(FACTS, ()))
    state, steps = problem.start, []
    for action, tokens in ((Action(premises, False), (5,)), (Action((3,), True), ())):
        steps.append(Transition(state, (action,), 0, tokens, 0.0, LogProbabilities((0.0,), ())))
        state = state.after(action, conclusion)
    return Episode(problem, state.tree, steps, [StepReward(0.0, quality=quality), StepReward(earned)])


def test_words_are_not_credited_for_a_good_choice_of_premises():
    episodes = [episode("h", (0, 1), "x", 1)] * 2 + [episode("h", (0, 2), "y", 0)] * 2
    good, _, bad, _ = experiences(episodes, GROUP)[::2]  # Each pair is two equal episodes.
    assert good.advantage > 0 > bad.advantage and good.wording == bad.wording == 0
    together = experiences(episodes, replace(GROUP, separate=False))[0]
    assert together.wording == together.advantage


def test_better_words_for_the_same_premises_are_credited():
    good, bad = experiences([episode("h", (0, 1), "x", 1), episode("h", (0, 1), "y", 0)], GROUP)[::2]
    assert good.wording > 0 > bad.wording


def test_a_valid_step_is_credited_though_every_episode_failed():
    episodes = [episode("h", (0, 1), "x", 0, quality=1), episode("h", (0, 2), "y", 0)]
    good, bad = experiences(episodes, GROUP)[::2]
    assert good.advantage > 0 > bad.advantage
    assert experiences(episodes, replace(GROUP, quality=0))[0].advantage == pytest.approx(0)


def test_a_group_with_nothing_to_tell_apart_is_skipped():
    level = [episode("level", (0, 1), "x", 1), episode("level", (0, 2), "y", 1)]
    mixed = [episode("mixed", (0, 1), "x", 1), episode("mixed", (0, 2), "y", 0)]
    assert {one.transition.state.hypothesis for one in experiences(level + mixed, GROUP)} == {"mixed"}
    assert len(experiences(level + mixed, PpoConfig())) == 8
    assert all(one.advantage == one.wording == 0 for one in experiences(level, GROUP))
