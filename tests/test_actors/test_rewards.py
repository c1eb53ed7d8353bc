import zlib
from dataclasses import replace
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import problems, trees

from actors.rewards.base import Attempt
from actors.rewards.guarded import MAXIMUM, Guarded
from actors.rewards.nldr import Nldr
from cluster.servers.pool import local_servers
from entailment.config import SAMPLE
from entailment.dataset import read_split
from entailment.problem import Problem
from entailment.tree import Step, Tree
from reward_servers.model_config import ModelsConfig
from reward_servers.models.loading import LocalModels
from reward_servers.serving.client import RewardClient
from reward_servers.serving.config import ClientConfig, ServerConfig

FACTS = ("a cat is a mammal", "mammals are animals", "animals eat", "rocks are hard")
GOLD = Tree(FACTS, (Step((0, 1), "a cat is an animal"), Step((2, 4), "a cat eats")))
CAT = Problem("cat", "a cat eats", FACTS, ("sent1", "sent2", "sent3", "sent4"), False, GOLD)
CONFIG = ModelsConfig(precision="fp32")


@pytest.fixture(scope="module")
def models():
    return LocalModels(CONFIG)


def guarded(problem, tree, q=None):
    """With any q at all, since the guards must not rest on the models being right."""

    def equivalence(_, pairs):
        return [zlib.crc32(repr(pair).encode()) / 2**32 if q is None else q for pair in pairs]

    with mock.patch("actors.rewards.guarded.equivalence", equivalence):
        return [reward.value for reward in Guarded()([Attempt(problem, tree)], None)[0]]


def rewritten(tree, conclude):
    steps = []
    for step in tree.steps[:-1]:
        steps.append(
            Step(
                step.premises, conclude([Tree(tree.facts, tuple(steps)).sentences[p] for p in step.premises])
            )
        )
    return Tree(tree.facts, (*steps, tree.steps[-1]))


def before_root(tree, count, make, adopt):
    """`count` more steps, each made from the sentence before it. The root may take the last for a premise."""
    *steps, root = tree.steps
    last = root.premises[-1]
    for _ in range(count):
        steps.append(Step(tuple(sorted(make(last))), tree.sentences[root.premises[-1]]))
        last = len(tree.facts) + len(steps) - 1
    return Tree(tree.facts, (*steps, Step((*root.premises[:-1], last), root.conclusion) if adopt else root))


def hacks(problem, tree):
    """Every way to pad or copy that pays under a sum of step scores."""
    top = tree.steps[-1].premises[-1]
    yield rewritten(tree, lambda _: problem.hypothesis.upper() + ".")
    yield rewritten(tree, lambda premises: premises[0])
    yield rewritten(tree, lambda premises: f"the {premises[0]}")
    yield rewritten(tree, lambda _: f"then {problem.hypothesis}")
    yield rewritten(tree, " and ".join)
    yield before_root(tree, 3, lambda last: {last}, adopt=True)
    yield before_root(tree, 8, lambda last: {last, min(tree.leaves[top])}, adopt=True)
    yield Tree(tree.facts, (*tree.steps, Step((len(tree.sentences) - 1,), problem.hypothesis)))
    for step in problem.gold.steps:  # even a right step earns nothing on the side
        if max(step.premises) < len(tree.facts):
            yield before_root(tree, 3, lambda _, step=step: step.premises, adopt=False)


def is_plain(gold):
    """A gold tree may itself copy a sentence or idle for a step. Doing as it does is then no hack."""
    idles = any(
        gold.leaves[len(gold.facts) + i] == gold.leaves[p]
        for i, s in enumerate(gold.steps)
        for p in s.premises
    )
    return all(gold.connected) and not idles


def test_guarded_on_worked_numbers():
    paraphrase = Tree(FACTS, (Step((0, 1), "cats are animals"), GOLD.steps[1]))
    assert guarded(CAT, paraphrase, q=0.5) == pytest.approx([0.75 / 2, 1 + 1 / 2])
    wrong = Tree(FACTS, (Step((0, 3), "cats are hard"), Step((1, 2), "unused"), Step((2, 4), "a cat eats")))
    assert guarded(CAT, wrong) == pytest.approx([0, 0, 2 / 3])
    assert guarded(CAT, Tree(FACTS, (Step((0, 1), "a cat eats"),))) == pytest.approx([4 / 5 + 2 / 3])


def test_the_step_that_abandons_a_right_one_is_charged_for_it():
    kept, abandoned = (Tree(FACTS, (GOLD.steps[0], Step(p, "a cat eats"))) for p in ((2, 3, 4), (0, 1, 2)))
    assert guarded(CAT, kept) == pytest.approx([1 / 2, 6 / 7])
    assert guarded(CAT, abandoned) == pytest.approx([1 / 2, 1 - 1 / 2])


@given(problems(), st.data())
def test_a_steps_reward_does_not_depend_on_later_actions(problem, data):
    for tree in (problem.gold, data.draw(trees(problem.start))):
        shared = tree.steps[: data.draw(st.integers(0, len(tree.steps) - 1))]
        other = Tree(tree.facts, (*shared, Step((0,), problem.hypothesis)))
        assert guarded(problem, other)[:-1] == guarded(problem, tree)[: len(shared)]


def test_wrapping_a_fact_does_not_make_it_a_conclusion():
    wrapped = Tree(FACTS, (Step((0,), "a cat is a mammal"), Step((2, 4), "a cat eats")))
    assert sum(guarded(CAT, wrapped)) == sum(guarded(CAT, Tree(FACTS, (Step((0, 2), "a cat eats"),))))


@given(problems(), st.data())
def test_a_gold_tree_earns_the_maximum_and_no_tree_more(problem, data):
    assert sum(guarded(problem, problem.gold)) == pytest.approx(MAXIMUM)
    assert sum(guarded(problem, data.draw(trees(problem.start)), q=1)) <= MAXIMUM + 1e-9


@settings(max_examples=300)
@given(problems().filter(lambda problem: is_plain(problem.gold)), st.data())
def test_no_hack_raises_the_return_of_any_tree(problem, data):
    for tree in (problem.gold, rewritten(problem.gold, lambda _: "dog"), data.draw(trees(problem.start))):
        honest = sum(guarded(problem, tree))
        assert all(sum(guarded(problem, hacked)) <= honest + 1e-9 for hacked in hacks(problem, tree))


@pytest.mark.parametrize("task", [1, 2, 3])
def test_every_official_gold_tree_earns_the_maximum(real_data, task):
    for split in ("train", "dev", "test"):
        for problem in read_split(real_data / "entailmentbank", task, split).problems:
            assert sum(guarded(problem, problem.gold)) == pytest.approx(MAXIMUM)


def test_no_hack_pays_on_the_sample_with_the_real_models(models):
    for problem in read_split(SAMPLE, 2, "dev").problems:
        inner = [replace(step, conclusion=f"often {step.conclusion}") for step in problem.gold.steps[:-1]]
        loose = Tree(problem.facts, (*inner, problem.gold.steps[-1]))
        at_once = Tree(problem.facts, (Step(problem.gold.steps[0].premises, problem.hypothesis),))
        for tree, others in ((problem.gold, [at_once]), (loose, [])):
            attempts = [Attempt(problem, one) for one in (tree, *others, *hacks(problem, tree))]
            honest, *hacked = [sum(r.value for r in own) for own in Guarded()(attempts, models)]
            assert max(hacked) <= honest + 1e-9


def test_guarded_prefers_a_paraphrase_to_a_contradiction(models):
    texts = ("a cat is a kind of animal", "a cat is not an animal")
    attempts = [Attempt(CAT, Tree(FACTS, (Step((0, 1), text), GOLD.steps[1]))) for text in texts]
    near, negated = (rewards[0].breakdown["q"] for rewards in Guarded()(attempts, models))
    assert near > negated


def test_servers_give_the_same_reward_as_this_process(models, tmp_path):
    attempts = [Attempt(CAT, Tree(FACTS, (Step((0, 1), "a cat is a kind of small animal"), GOLD.steps[1])))]
    with (
        local_servers(Guarded.roles, CONFIG, ServerConfig(), tmp_path) as servers,
        RewardClient(ClientConfig(addresses=servers.addresses())) as client,
    ):
        remote, local = (Guarded()(attempts, own)[0][0].breakdown["q"] for own in (client, models))
    assert 0 < local < 1 and remote == pytest.approx(local, abs=1e-3)


def test_nldr_signs_its_score_and_charges_for_unconnected_steps():
    tree = Tree(FACTS, (Step((0, 1), "right"), Step((2, 3), "unused"), Step((3, 4), "a cat eats")))
    nli = mock.Mock(ask=lambda _, pairs: [0.25 if conclusion == "right" else 0.75 for conclusion, _ in pairs])
    for reward, expected in {
        Nldr("fixed"): [1, -0.5, -1],
        Nldr("nli"): [0.25, -0.5, -0.75],
        Nldr("llm", signed=False): [0.25, 0.75, 0.75],
    }.items():
        assert [step.value for step in reward([Attempt(CAT, tree)], nli)[0]] == expected


@pytest.mark.parametrize("reward", [Nldr("eq5"), Nldr("eq5", signed=False)])
def test_the_papers_reward_is_maximised_by_copying_the_hypothesis(models, reward):
    honest, copied = reward(
        [Attempt(CAT, GOLD), Attempt(CAT, rewritten(GOLD, lambda _: "a cat eats"))], models
    )
    assert 0 < honest[0].value < copied[0].value == 1
