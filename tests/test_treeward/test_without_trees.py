import json
from dataclasses import replace

import pytest
from commands import rows

from actors.episode import Episode
from actors.rewards.base import StepReward
from benchmarks.prontoqa import follows
from entailment.config import DataConfig, ScoringConfig
from entailment.inference import Inference
from entailment.official import Prediction
from entailment.reading.steps import read_steps
from entailment.tree import Step, Tree
from entailment.validity import Validity
from treeward.cli import main
from treeward.runs.scoring import Scorer
from treeward.training.audit import Audit

RULES = ["Pip is a wren.", "Every wren sings.", "Every owl hunts."]


def write(root, split, records):
    (folder := root / "dataset" / "task_2").mkdir(parents=True, exist_ok=True)
    (folder / f"{split}.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))


@pytest.fixture(scope="module")
def bare(toy_root, tmp_path_factory):
    root = tmp_path_factory.mktemp("bare")
    for split in ("train", "dev"):
        lines = (toy_root / "dataset" / "task_2" / f"{split}.jsonl").read_text().splitlines()
        write(
            root, split, [{key: json.loads(line)[key] for key in ("hypothesis", "facts")} for line in lines]
        )
    return root


def test_a_policy_learns_from_the_verifiers_server_alone(start, toy, bare, tmp_path, capsys):
    own = [word for word in toy if not word.startswith("data.root")]
    ppo = ["ppo.updates=8", "ppo.problems=8", "ppo.head_rate=1e-2", "ppo.batch_size=32"]
    run = tmp_path / "run"
    output = start(*own, "experiment=adapt", f"data.root={bare}", *ppo, f"run_dir={run}").finish()
    before, after = rows(run, "evaluation")
    assert after["train_return"] > before["train_return"] + 0.2 and after["supported"] > before["supported"]
    assert "Starting reward servers: verifier\n" in output and "best on dev: PPO update 8" in output
    page = (run / "report.html").read_text()
    assert "judged by the verifier" in page and "|supported|" in page and "<h3>Gold" not in page
    assert main(["report", str(run)]) == 0
    assert "(PPO update 8)" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (["train"], "the warm start of a new policy"),
        (["train", "policy.folder=shipped"], "the reward guarded"),
        (["train", "policy.folder=shipped", "reward=nldr"], "the reward nldr"),
        (["fit", "policy"], "the warm start"),
        (["fit", "controller"], "the controller"),
    ],
)
def test_what_needs_trees_is_refused_by_name_before_it_starts(bare, tmp_path, capsys, command, words):
    assert main([*command, f"data.root={bare}", "data.task=2", f"run_dir={tmp_path / 'run'}"]) == 1
    assert words in capsys.readouterr().err and not (tmp_path / "run").exists()


def test_the_warm_start_uses_the_rows_that_have_a_tree(tiny_t5, tmp_path, capsys):
    row = {"hypothesis": "Pip sings.", "facts": RULES}
    for split in ("train", "dev"):
        write(tmp_path, split, [row, row | {"proof": "sent1 & sent2 -> hypothesis;"}, row | {"proof": None}])
    settings = [f"data.root={tmp_path}", "data.task=2", f"policy.model={tiny_t5}", "warm_start.epochs=2"]
    assert main(["fit", "policy", *settings, "warm_start.batch_size=1", f"run_dir={tmp_path / 'run'}"]) == 0
    assert len(rows(tmp_path / "run", "warm_start")) == 2 and "| Supported |" in capsys.readouterr().out


def test_trees_are_scored_by_the_verifier_and_the_answers(tmp_path):
    answers = {"Pip sings.": True, "Pip hunts.": "Unknown", "Pip is an owl.": "true"}
    write(tmp_path, "dev", [{"hypothesis": h, "facts": RULES, "answer": a} for h, a in answers.items()])
    split, scorer = (
        DataConfig(root=str(tmp_path), task=2).load("dev"),
        Scorer(ScoringConfig(similarity="token-f1")),
    )
    proofs = ["sent1 & sent2 -> hypothesis;", "sent1 & sent2 -> int1: pip sings; int1 & sent3 -> hypothesis;"]
    predictions = list(map(Prediction, [*proofs, "sent1 & sent3 -> hypothesis;"]))
    assert scorer(predictions, split) == [Validity(1, 1, 1, 1), Validity(0, 0.5, 2, 1), Validity(0, 0, 1, 0)]
    unanswered = replace(split, given=[replace(row, answer=None) for row in split.given])
    assert "Accuracy" not in scorer(predictions, unanswered)[0].figures


def test_the_audit_finds_what_fooled_the_verifier(tmp_path):
    (problem,) = DataConfig(name="logic", task=2, limit=1).load("dev").problems
    spare = min(set(range(len(problem.facts))) - problem.gold.leaves[-1])
    wrong = Tree(problem.facts, (Step((spare,), problem.hypothesis),))
    passed = StepReward(1.0, {"p_valid": 1.0, "support": 1.0})
    episodes = [Episode(problem, tree, [], [passed] * len(tree.steps)) for tree in (problem.gold, wrong)]
    assert Audit(tmp_path, 0)(1, episodes) == {"sound": 0.5, "passed": 1.0, "fooled": 0.5}
    ((step, row),) = read_steps(tmp_path / "fooling.jsonl")
    assert step == ((problem.facts[spare],), problem.hypothesis) and row["valid"] is False


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ("Max is a yumpus.; Yumpuses are impuses.; max is an impus", True),
        ("Each impus is not red.; Yumpuses are impuses.; every yumpus is not red", True),
        ("Max is an impus.; Yumpuses are impuses.; max is a yumpus", False),
        ("Max is a yumpus.; Yumpuses are not red.; max is red", False),
        ("Max is not a yumpus.; Yumpuses are red.; max is red", False),
        ("Max is a yumpus.; Yumpuses are impuses.; Yumpuses are red.; max is red", False),
        ("Max is a yumpus.; Yumpuses are jompuses.; max is a jomppus", False),
    ],
)
def test_the_judge_of_prontoqa(step, expected):
    *premises, conclusion = step.split("; ")
    assert follows(Inference(tuple(premises), conclusion)) is expected


def test_task_3_needs_no_task_1_and_false_rows_are_not_trained_on(tmp_path):
    write(
        tmp_path, "train", [{"hypothesis": "Pip hunts.", "facts": RULES, "answer": a} for a in (0, "a bird")]
    )
    (tmp_path / "dataset/task_2").rename(tmp_path / "dataset/task_3")
    train = DataConfig(root=str(tmp_path), task=3).load_training()
    assert train.unprovable == {train.problems[0]} and not any(one.has_tree for one in train.problems)


def test_task_1_may_have_a_spare_fact(tmp_path):
    write(tmp_path, "dev", [{"hypothesis": "Pip sings.", "facts": RULES}])
    split, scorer = (
        DataConfig(root=str(tmp_path), task=2).load("dev"),
        Scorer(ScoringConfig(similarity="token-f1")),
    )
    flat = [Prediction("sent1 & sent2 & sent3 -> hypothesis;")]
    assert [scorer(flat, replace(split, task=task))[0].supported for task in (1, 2)] == [1, 0]
