import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from entailment import official
from entailment.config import SAMPLE
from entailment.dataset import read_split
from entailment.predictions import read_predictions, write_predictions
from entailment.similarity import TOKEN_F1
from treeward.cli import main

DEV = read_split(SAMPLE, 1, "dev")
GOLD = [problem.proof(problem.gold) for problem in DEV.problems]
PIECES = [
    "sent1",
    "sent2",
    "int1",
    "hypothesis",
    " -> ",
    "->",
    " & ",
    ",",
    ";",
    "; ",
    ":",
    " ",
    "[STEP] ",
    "x",
]


def columns(golden):
    parts = ("leaves", "steps", "intermediates")
    return [
        *(golden[part][m] for part in parts for m in ("F1", "AllCorrect")),
        golden["overall"]["AllCorrect"],
    ]


def score(path, *options, data=SAMPLE, task=1, split="dev"):
    flags = ["--data", data, "--task", task, "--split", split, "--similarity", "token-f1"]
    return main(list(map(str, ["score", path, *flags, *options])))


@pytest.mark.parametrize("split", ["dev", "test"])
@pytest.mark.parametrize("task", [1, 2, 3])
def test_equal_to_the_official_scorer(real_data, capsys, task, split):
    stem = real_data / "scorer" / f"task_{task}.{split}.t5_11b"
    assert (
        score(f"{stem}.predictions.tsv", "--json", data=real_data / "entailmentbank", task=task, split=split)
        == 0
    )
    ours, golden = (
        json.loads(capsys.readouterr().out),
        json.loads(stem.with_name(f"{stem.name}.golden.json").read_text()),
    )
    for mine, theirs in zip(
        [ours["aggregate"], *ours["problems"]], [golden["aggregate"], *golden["problems"]], strict=True
    ):
        assert [value for part in mine.values() for value in part.values()] == pytest.approx(columns(theirs))


def test_equal_on_every_damaged_line(real_data, tmp_path):
    mutants = list(map(json.loads, (real_data / "scorer/mutants.jsonl").read_text().splitlines()))
    splits = {
        (t, s): read_split(real_data / "entailmentbank", t, s) for t in (1, 2, 3) for s in ("dev", "test")
    }
    for mutant in mutants:
        split, index = splits[mutant["task"], mutant["split"]], mutant["index"]
        (tmp_path / "p.tsv").write_text("\n" * index + mutant["line"] + "\n" * (len(split.given) - index))
        file = read_predictions(tmp_path / "p.tsv", split)
        metrics = official.score(file.predictions, split, TOKEN_F1)[index]
        if mutant["golden"]:
            assert metrics.columns == pytest.approx(columns(mutant["golden"])), mutant
        else:
            assert index + 1 in file.malformed


def test_the_json_format_brings_its_own_sentences(real_data):
    split = read_split(real_data / "entailmentbank", 3, "dev")
    files = [
        read_predictions(real_data / f"scorer/task_3.dev.t5_11b.predictions.{x}", split)
        for x in ("tsv", "jsonl")
    ]
    assert all(prediction.facts for prediction in files[1].predictions)
    assert official.score(files[0].predictions, split, TOKEN_F1) == official.score(
        files[1].predictions, split, TOKEN_F1
    )


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join), st.sampled_from([1, 3]))
def test_no_line_crashes_the_scorer(proof, task):
    split = type(DEV)(task, "dev", DEV.given[:1], DEV.gold[:1], [])
    (metrics,) = official.score([official.Prediction(proof)], split, TOKEN_F1)
    assert all(0 <= value <= 1 for value in metrics.columns)


def test_malformed_lines_are_counted_and_named(tmp_path, capsys):
    lines = [f"$proof$ = {proof}" for proof in GOLD]
    lines[1], lines[2], lines[-1] = "$proof$ = \x1b[2J + 28 days;", lines[2].replace("; ", ";"), ""
    (tmp_path / "p.tsv").write_bytes(b"\xef\xbb\xbf" + "\r\n".join([*lines, "", ""]).encode())
    assert score(tmp_path / "p.tsv", "--json") == 0
    out, err = capsys.readouterr()
    assert [p["overall"]["all_correct"] for p in json.loads(out)["problems"]] == [1, 0, 0, *[1] * 8, 0]
    assert "3 of 12" in err and "\x1b" not in err
    assert "line 2 (dev-2)" in err and "line 3 (dev-3): the official scorer misreads" in err
    assert "line 12 (dev-12): the proof is empty" in err


def test_a_damaged_json_line_scores_nothing_and_is_named(tmp_path):
    lines = [
        json.dumps({"id": row.id, "slots": {"proof": p}}) for row, p in zip(DEV.given, GOLD, strict=True)
    ]
    lines[1], lines[2] = lines[1][:-9], '{"id": "dev-3"}'
    (tmp_path / "p.jsonl").write_text("\n".join(lines))
    file = read_predictions(tmp_path / "p.jsonl", DEV)
    assert [bool(p.proof) for p in file.predictions] == [True, False, False, *[True] * 9]
    assert "JSON object" in file.malformed[2] and "'slots'" in file.malformed[3] and len(file.malformed) == 2


def test_blank_lines_between_a_full_set_of_proofs_change_nothing(tmp_path):
    (tmp_path / "p.tsv").write_text("".join(f" \n$proof$ = {proof}\n" for proof in GOLD))
    assert [p.proof.strip() for p in read_predictions(tmp_path / "p.tsv", DEV).predictions] == GOLD


@pytest.mark.parametrize("proofs", [GOLD[1:], GOLD * 2, []])
def test_the_wrong_number_of_lines_is_refused(tmp_path, capsys, proofs):
    write_predictions(tmp_path / "p.tsv", proofs)
    assert score(tmp_path / "p.tsv") == 1
    assert f"has {len(proofs)} lines, but Task 1 dev has 12 problems" in capsys.readouterr().err


def test_a_missing_bleurt_is_an_error_and_not_another_metric(tmp_path, capsys):
    write_predictions(tmp_path / "p.tsv", GOLD)
    assert score(tmp_path / "p.tsv", "--similarity", "bleurt", "--bleurt", tmp_path / "absent") == 1
    out, err = capsys.readouterr()
    assert not out and "Cannot load" in err


@pytest.mark.parametrize(("bias", "expected"), [(0.27, 0), (0.29, 1)])
def test_bleurt_passes_a_conclusion_at_its_threshold(tmp_path, capsys, bias, expected):
    from transformers import BertConfig, BertForSequenceClassification, BertTokenizer

    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8}
    model = BertForSequenceClassification(BertConfig(vocab_size=8, num_labels=1, **sizes))
    model.classifier.weight.data.zero_()
    model.classifier.bias.data.fill_(bias)
    model.save_pretrained(tmp_path / "bleurt")
    BertTokenizer().save_pretrained(tmp_path / "bleurt")
    write_predictions(tmp_path / "p.tsv", GOLD)
    capsys.readouterr()
    assert score(tmp_path / "p.tsv", "--json", "--similarity", "bleurt", "--bleurt", tmp_path / "bleurt") == 0
    assert json.loads(capsys.readouterr().out)["aggregate"]["intermediates"]["f1"] == expected


def test_scoring_help_and_settings_do_not_import_torch(tmp_path):
    write_predictions(tmp_path / "p.tsv", GOLD)
    flags = ["--data", SAMPLE, "--task", "1", "--split", "dev", "--similarity", "token-f1"]
    for arguments in (["score", tmp_path / "p.tsv", *flags], ["--help"], ["train", "--show-config"]):
        command = [sys.executable, "-X", "importtime", "-m", "treeward", *arguments]
        imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
        assert "treeward.cli" in imports and "torch" not in imports
