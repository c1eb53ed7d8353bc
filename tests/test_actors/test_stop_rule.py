"""NLDR's stop rule, in training, in a run's last evaluation and in `evaluate`'s search."""

from dataclasses import replace
from types import SimpleNamespace

import pytest
import torch

from actors.actor import Actor
from actors.config import RolloutConfig
from actors.rewards.nldr import Nldr
from actors.rollout import greedy
from actors.stopping import stop_rule
from configs.loading import build_search, load_config
from entailment.dataset import read_split
from entailment.errors import InputError
from policy.storage import save_policy
from policy.t5.writer import Written
from search.base import Models
from treeward.training.results import solve_with

PAPER = RolloutConfig(stop_similarity=1.0)


def bleurt(score):
    return SimpleNamespace(ask=lambda _, pairs: [score] * len(pairs))


@pytest.fixture(autouse=True)
def short_episodes(monkeypatch):
    monkeypatch.setattr("entailment.state.MAX_DEPTH", 4)
    monkeypatch.setattr("policy.t5.writer.MAX_NEW_TOKENS", 6)


@pytest.fixture(scope="module")
def generous_bleurt(tiny_albert, tmp_path_factory):
    """A model of BLEURT's kind that gives every pair a score near 5."""
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    folder = tmp_path_factory.mktemp("bleurt")
    model = AutoModelForSequenceClassification.from_pretrained(tiny_albert, num_labels=1)
    torch.nn.init.constant_(model.classifier.bias, 5)
    model.save_pretrained(folder)
    AutoTokenizer.from_pretrained(tiny_albert).save_pretrained(folder)
    return folder


def test_a_score_above_the_threshold_ends_an_episode_in_every_task(make_policy, toy_problems):
    def trees(score):
        batch = Actor(make_policy(), PAPER, Nldr("fixed"), bleurt(score)).collect(toy_problems * 2, seed=0)
        assert all(e.tree.steps[-1].conclusion == e.problem.hypothesis for e in batch.episodes)
        return [(e.problem, e.tree) for e in batch.episodes]

    stopped = trees(1.01)
    assert {len(tree.steps) for _, tree in stopped} == {1}
    assert any(p.exhaustive and len(tree.leaves[-1]) < len(p.facts) for p, tree in stopped)
    assert max(len(tree.steps) for _, tree in trees(1.0)) > 1


def test_the_stand_in_stops_at_the_hypothesis_own_words():
    stop = stop_rule(replace(PAPER, stop_measure="token-f1"), None)
    pairs = [("A dog barks.", "a dog barks"), ("a dog barks loudly", "a dog barks"), ("", "a dog barks")]
    assert stop(pairs) == [True, False, False]


def test_the_papers_experiment_stops_by_bleurt_except_at_laptop_scale(make_policy, toy_problems):
    large, small = (load_config(["experiment=nldr", f"scale={scale}"]) for scale in ("gpu", "laptop"))
    assert large.rollout.stops_by_bleurt and large.rollout.stop_similarity == 1
    policy, starts = make_policy(), [problem.start for problem in toy_problems]
    policy.write = lambda prompts, *_: [Written(p[0].partition("hypothesis: ")[2], (), ()) for p in prompts]
    assert max(len(tree.steps) for tree in greedy(policy, starts, RolloutConfig())) > 1
    assert {len(found.tree.steps) for found in build_search(small)(starts, Models(policy))} == {1}


def test_greedy_decoding_of_a_run_stops_by_bleurt(make_policy, toy_root, generous_bleurt, tmp_path):
    save_policy(policy := make_policy(), tmp_path / "model")
    split, paper = read_split(toy_root, 1, "dev"), ["experiment=nldr", "scoring.similarity=bleurt"]
    config = load_config([*paper, f"models.similarity={generous_bleurt}"])
    assert any("int1" in one for one in solve_with(tmp_path / "model", split, load_config([])))
    assert not any("int1" in one for one in solve_with(tmp_path / "model", split, config))
    found = build_search(config)([problem.start for problem in split.problems], Models(policy))
    assert [p.proof(one.tree) for p, one in zip(split.problems, found, strict=True)] == solve_with(
        tmp_path / "model", split, config
    )


def test_a_rule_that_could_never_act_is_refused(make_policy, toy_problems):
    with pytest.raises(InputError, match="at most 1"):
        RolloutConfig(stop_similarity=1.5, stop_measure="token-f1")
    with pytest.raises(InputError, match="has a stop rule"):
        greedy(make_policy(), [toy_problems[0].start], PAPER)
