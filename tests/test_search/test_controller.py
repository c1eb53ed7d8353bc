import math
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from random import Random

import pytest
import torch

from entailment.config import SAMPLE
from entailment.dataset import read_split
from entailment.errors import InputError
from entailment.state import State
from learner.checkpoints import Checkpoints
from learner.config import FitConfig
from learner.supervised import fit
from modeling.hardware import Hardware
from policy.t5.network import MASKED
from search.base import Models
from search.branch import Branch
from search.controller.config import ControllerConfig
from search.controller.objective import ControllerFit, ranking_loss, step_loss
from search.controller.paths import gold_paths, whole_starts
from search.controller.storage import create_controller, load_controller, save_controller
from search.guide import ControllerGuide
from search.strategies import Beam

CPU = Hardware.choose("cpu", "fp32")
PROBLEMS = read_split(SAMPLE, 2, "train").problems


@pytest.fixture
def controller(tiny_albert):
    torch.manual_seed(0)
    made = create_controller(ControllerConfig(model=tiny_albert), PROBLEMS, CPU)
    for weight in made.parameters():
        if not weight.any():
            torch.nn.init.normal_(weight, std=0.1)
    return made


@pytest.fixture(scope="module")
def policy(make_policy):
    made = make_policy()
    made.write = lambda prompts: [type("Written", (), {"text": f"own {len(p[-1])}"}) for p in prompts]
    return made


def test_the_losses_on_worked_numbers():
    assert ranking_loss(torch.tensor([0.9, 0.5]), torch.tensor([0.2, 0.7]), 0.1).tolist() == pytest.approx(
        [0, 0.3]
    )
    logp, right = (
        torch.tensor([0.2, 0.5, 0.3, 1]).log() + torch.tensor([0, 0, 0, MASKED]),
        torch.tensor([0, 1]),
    )
    original, likelihood = (0.2 + 0) / 2, -math.log(0.7)
    for distances, flexible in {(1, 2): 0.4, (2, 1): 0, (1, 1): 0, (1, math.nan): 0}.items():
        loss = step_loss(logp, right, torch.tensor(distances), 0.1)
        assert loss.item() == pytest.approx(original + flexible + likelihood, abs=1e-6)


def test_scores_do_not_depend_on_the_batch_and_survive_saving(controller, tmp_path):
    short = State("a cat eats", ("a cat is an animal", "animals eat [SEP]", "rocks are hard"), True)
    long = replace(PROBLEMS[0].start, facts=tuple(f"{fact} " * 9 for fact in PROBLEMS[0].facts))
    assert controller.reader.length(long) > controller.encoder.config.max_position_embeddings
    save_controller(controller, tmp_path / "model")
    alone, together = controller([short]), load_controller(tmp_path / "model", CPU)([long, short])
    torch.testing.assert_close(alone.moves[0], together.moves[1, :3, :3])
    torch.testing.assert_close(alone.facts[0], together.facts[1, :3])
    torch.testing.assert_close(
        (alone.state[0], alone.achievability[0]), (together.state[1], together.achievability[1])
    )
    assert together.moves.exp().sum((1, 2, 3)).tolist() == pytest.approx([1, 1], abs=1e-5)
    assert controller.reader(short).ids.count(controller.reader.tokenizer.sep_token_id) == 4


@pytest.mark.parametrize("exhaustive", [False, True])
def test_every_proposal_is_legal(controller, policy, exhaustive):
    guide = ControllerGuide(policy, controller, 99)
    for count, moves in {1: 0, 2: 1, 3: 6 if exhaustive else 9}.items():
        branch = Branch(State("h", PROBLEMS[0].facts[:count], exhaustive))
        (proposals,) = guide.propose([branch])
        assert len(proposals) == moves and all(branch.allows(move) for move, _ in proposals)


@pytest.mark.parametrize("proposer", ["controller", "policy"])
def test_a_search_narrows_the_facts_and_answers_over_all_of_them(controller, policy, proposer):
    starts = [problem.start for problem in PROBLEMS[:3]]
    found = Beam(proposer=proposer, rounds=4, facts=4)(starts, Models(policy, controller))
    for start, (tree, trace) in zip(starts, found, strict=True):
        assert tree.facts == start.facts and tree.is_sound and len(tree.leaves[-1]) <= 4 < len(start.facts)
        assert {premise for entry in trace[0] for premise in entry.premises} <= set(start.facts)


def test_paths_hold_gold_states_wrong_turns_and_the_policys_conclusions(policy):
    paths = gold_paths(PROBLEMS, policy, ControllerConfig(facts=6), Random(0))
    assert len(paths) == 2 * len(PROBLEMS)
    for path, problem in zip(paths, (p for p in PROBLEMS for _ in "12"), strict=True):
        tree = path[-1].branch.tree()
        assert {tree.facts[leaf] for leaf in tree.leaves[-1]} == path[0].leaves
        assert len(tree.steps) == len(problem.gold.steps)
        for gold_state, following in pairwise(path):
            assert following.branch.view(following.branch.shown) not in {
                b.view(b.shown) for b in gold_state.wrong
            }
    gold_path = [gold_state for path in paths for gold_state in path]
    wrong = [branch for gold_state in gold_path for branch in gold_state.wrong]
    assert (
        any(b.abductions for b in wrong)
        and any(b.closing for b in wrong)
        and any(s.abduced for s in gold_path)
    )
    texts = [step.conclusion for gold_state in gold_path for step in gold_state.branch.state.steps]
    assert {text.startswith("own") for text in texts} == {True, False}
    abduced = [gold_state.abduced.branch for gold_state in gold_path if gold_state.abduced]
    assert {branch.target.startswith("own") for branch in abduced} == {True, False}
    finished = [(path[0].leaves, path[-2].abduced.branch.tree()) for path in paths if path[-2].abduced]
    assert finished and all({tree.facts[n] for n in tree.leaves[-1]} == leaves for leaves, tree in finished)


def test_a_controller_that_never_saw_a_distractor_does_not_drop_facts(tiny_albert, policy):
    naive = create_controller(ControllerConfig(model=tiny_albert), read_split(SAMPLE, 1, "dev").problems, CPU)
    with pytest.raises(InputError, match="fitted on Task 1"):
        Beam()([PROBLEMS[0].start], Models(policy, naive))


def test_distance_is_the_mean_depth_of_a_steps_premises(policy, tmp_path):
    (tmp_path / "dataset/task_1").mkdir(parents=True)
    steps = "sent1 & sent2 -> int1: x; int1 & sent3 -> int2: y; "
    steps += "sent4 & sent5 -> int3: z; int2 & int3 -> hypothesis"
    (tmp_path / "dataset/task_1/dev.jsonl").write_text(
        f'{{"hypothesis": "hhh", "facts": ["a hhh", "b hhh", "c", "d", "e"], "proof": "{steps}"}}'
    )
    for feasibility, expected in {"distance": (3, 2), "similarity": (-3, 0), "none": (0, 0)}.items():
        config = ControllerConfig(feasibility=feasibility)
        ((first, *_),) = gold_paths(read_split(tmp_path, 1, "dev").problems, policy, config, Random(0))
        text = first.branch.state.sentences
        found = {min(text[p] for p in move.premises): distance for move, distance in first.right.items()}
        assert found == dict(zip(("a hhh", "d"), expected, strict=True))


def test_training_teaches_every_head(tiny_albert, policy, toy_root, tmp_path):
    torch.manual_seed(0)
    train, dev = (read_split(toy_root, 2, split).problems for split in ("train", "dev"))
    config = ControllerConfig(model=tiny_albert, own_conclusions=0)
    model = create_controller(config, train, CPU)
    paths = [*gold_paths(train, policy, config, Random(0)), *whole_starts(train, 4)]
    training = FitConfig(epochs=3, rate=2e-3, head_rate=5e-3)
    assert list(fit(ControllerFit(model, config, paths), training, Checkpoints(tmp_path), 0))
    guide = ControllerGuide(policy, model, 1)
    steps, states, achievable = [], [], []
    for path in gold_paths(dev, policy, config, Random(1)):
        for gold_state, following in pairwise(path):
            steps.append(guide.propose([gold_state.branch])[0][0].move in gold_state.right)
            right, *wrong = guide.judge([following.branch, *gold_state.wrong])
            states += [right.score > one.score for one in wrong]
            achievable += [right.achievability > one.achievability for one in wrong]
    assert min(sum(own) / len(own) for own in (steps, states, achievable)) > 0.75
    facts = model([problem.start for problem in dev]).facts
    leaves = [
        set(row.topk(len(p.gold.leaves[-1])).indices.tolist()) == p.gold.leaves[-1]
        for row, p in zip(facts, dev, strict=True)
    ]
    assert sum(leaves) >= 0.75 * len(dev)


def test_a_controller_of_format_version_1_still_gives_its_scores():
    stored = load_controller(Path(__file__).parents[1] / "stored" / "controller-v1", CPU)
    scores = stored([State("a cat eats", ("a cat is an animal", "animals eat", "rocks are hard"), False)])
    found = [*scores.facts[0], scores.moves[0, 0, 1, 1], scores.achievability[0], scores.state[0]]
    expected = [0.1951, 0.2357, 0.0934, -1.9427, 0.161, 0.131]
    assert [value.item() for value in found] == pytest.approx(expected, abs=1e-3)
