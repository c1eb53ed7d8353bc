import json
from pathlib import Path
from random import Random

import pytest
import torch
from transformers import AutoTokenizer, DebertaV2Config, DebertaV2ForSequenceClassification

from entailment.config import DataConfig
from entailment.inference import Inference
from entailment.tree import Step, Tree
from modeling.hardware import Hardware
from reward_servers.model_config import ModelsConfig
from reward_servers.models.entailment import EntailmentModel
from treeward.cli import main
from treeward.runs.log import read_log
from verifier.training.attempts import labelled_steps
from verifier.training.example import Example
from verifier.training.objective import PRIOR_ODDS, VerifierFit, calibrate, mistakes
from verifier.training.sources import Sources

FP32 = Hardware.choose("cpu", "fp32")
PROBLEMS = DataConfig(task=2).load("train").problems
STEP = Inference(("a fox is a dog", "dogs bark", "ice is cold"), "a fox barks")


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    folder, config = tmp_path_factory.mktemp("deberta"), DebertaV2Config.from_pretrained(ModelsConfig.nli)
    config.update(
        {"hidden_size": 24, "pooler_hidden_size": 24, "intermediate_size": 24, "num_hidden_layers": 1}
    )
    config.initializer_range = 0.3  # The NLI head stays frozen, so it must start large enough to say much.
    torch.manual_seed(0)
    DebertaV2ForSequenceClassification(config).save_pretrained(folder)
    AutoTokenizer.from_pretrained(ModelsConfig.nli).save_pretrained(folder)
    return str(folder)


def test_examples_are_balanced_and_depend_on_the_seed_alone():
    sources = Sources(PROBLEMS, [STEP], [])
    drawn = sources.draw(400, Random(0))
    assert drawn == sources.draw(400, Random(0)) and 180 < sum(one.valid for one in drawn) < 220
    assert all(set(one.idle or ()) < set(one.inference.premises) for one in drawn)


def test_a_gold_tree_is_labelled_valid_and_a_final_step_without_its_leaves_is_not():
    problem = max(PROBLEMS, key=lambda one: len(one.gold.steps))
    assert [one.valid for one in labelled_steps(problem, problem.gold)] == [1] * len(problem.gold.steps)
    short = Tree(problem.facts, (Step(problem.gold.steps[0].premises, problem.hypothesis),))
    assert [one.valid for one in labelled_steps(problem, short)] == [0]


def test_each_term_of_the_loss_moves_its_answer(base):
    model, other = EntailmentModel.untrained(base, FP32, 2), STEP._replace(conclusion="no cat sings")
    examples = [Example(STEP, 1.0, idle=("ice is cold",)), Example(other, 0.0, contradicted=True)]
    optimizer = torch.optim.Adam([weight for weight in model.parameters() if weight.requires_grad], 0.03)
    for _ in range(60):
        optimizer.zero_grad()
        VerifierFit(model, list).loss(examples).total.backward()
        optimizer.step()
    (valid, _, *idle), (invalid, contradicted, *_) = model([STEP, other])
    assert [round(p) for p in (valid, invalid, contradicted, *idle)] == [1, 0, 1, 0, 0, 1]
    wrong = Example(STEP, 0.0)
    assert mistakes(model, [*examples, wrong], 1) == [wrong]
    calibrate(model, [Example(STEP, 0.7), Example(other, 0.3)])
    odds = [valid / (1 - valid) / PRIOR_ODDS for valid, *_ in model([STEP, other])]
    assert odds == pytest.approx([7 / 3, 3 / 7], rel=0.05)


def test_the_command_fits_hardens_and_writes_a_folder_that_check_takes(base, toy, tmp_path, capsys):
    (steps := tmp_path / "steps.jsonl").write_text(json.dumps(STEP._asdict()))
    policy = next(one for one in toy if one.startswith("policy.folder=")).replace("policy.folder", "model")
    settings = [
        f"verifier.base={base}",
        f"verifier.steps={steps}",
        "verifier.lora_rank=2",
        policy,
        "data.limit=4",
    ]
    sizes = ["verifier.samples=64", "verifier.rounds=1", "verifier.round_samples=32"]
    assert main(["fit", "verifier", *settings, *sizes, f"run_dir={tmp_path / 'run'}"]) == 0
    stages = [row["stage"] for row in read_log(tmp_path / "run" / "history.jsonl")]
    assert stages == ["verifier", "verifier", "verifier_round_1"]
    model = EntailmentModel.load(str(tmp_path / "run" / "model"), FP32)
    assert model.marks.any() and model.calibration.any()


def test_a_stored_verifier_without_word_marks_answers_as_it_did():
    stored = Path(__file__).parents[1] / "stored"
    expected = json.loads((stored / "verifier-v3.json").read_text())
    steps = [Inference(tuple(row["premises"]), row["conclusion"]) for row in expected]
    answers = EntailmentModel.load(str(stored / "verifier-v3"), FP32)(steps)
    assert [valid for valid, *_ in answers] == pytest.approx([row["p_valid"] for row in expected], abs=1e-4)
    assert max(idle for answer in answers for idle in answer[2:]) < 0.5
