import argparse
import json

import pytest

from entailment.errors import InputError
from treeward.commands import check


@pytest.fixture
def run(monkeypatch, capsys, shipped_models):
    monkeypatch.setattr("reward_servers.models.loading.LocalModels", lambda config: shipped_models)
    parser = argparse.ArgumentParser()
    check.add_arguments(parser)

    def run(*arguments):
        assert check.run(parser.parse_args(map(str, arguments))) == 0
        return capsys.readouterr().out

    return run


def test_the_trace_shows_each_stage(run):
    lines = run("No dog barks.", "No small dog barks.").strip().splitlines()
    (row,) = (line.split() for line in lines if "(inserted)" in line)
    assert [cell for cell in row if "." not in cell] == [
        "(inserted)",
        "small",
        "⊐",
        "reverse",
        "down",
        "⊏",
        "valid",
    ]
    assert lines[-1].startswith("valid (p_valid 0.")


def test_several_premises_are_judged_together_and_license_edits(run):
    output = run("Every falcon is a bird.", "Granite is a rock.", "No bird has fur.", "No falcon has fur.")
    assert "Granite is a rock.  (not needed)" in output and "by premise" in output
    assert output.strip().splitlines()[-1] == "valid (p_valid 1.00, by logic)"


def test_steps_give_a_json_line_each_and_a_bad_row_is_named(run, tmp_path):
    premises = ["Pim is a blorket.", "Every blorket is a snad."]
    conclusions = ["Pim is a snad.", "Pim is not a snad.", "Every snad is a blorket."]
    rows = [json.dumps({"premises": premises, "conclusion": one}) for one in conclusions]
    (path := tmp_path / "steps.jsonl").write_text("\n".join(rows))
    results = [json.loads(line) for line in run("--steps", path, "--json").splitlines()]
    assert [(one["verdict"], one["p_valid"]) for one in results] == [
        ("valid", 1),
        ("invalid", 0),
        ("unknown", 0),
    ]
    assert results[0]["trace"][-1]["state"] == "valid"
    path.write_text("\n".join([*rows, '{"premises": "one text", "conclusion": "a"}']))
    with pytest.raises(InputError, match="line 4: 'premises' must be a list"):
        run("--steps", path)


def test_a_header_and_numbers_are_no_part_of_the_pairs(run, tmp_path):
    (path := tmp_path / "pairs.tsv").write_text(
        "Sentence A\tSentence B\n1. No dog barks\tNo small dog barks\n"
    )
    assert run("--pairs", path, "--json") == run("No dog barks", "No small dog barks", "--json")


def test_text_stays_text(run):
    output = run("[bold]dogs[/red] :smile: \x1b[2J\x9b bark", "dogs bark")
    assert "[bold]dogs[/red] :smile: \\x1b[2J\\x9b bark" in output
    assert not {"\x1b", "\x9b"} & set(output)


def test_pairs_give_a_json_line_each(run, tmp_path):
    path = tmp_path / "pairs.tsv"
    path.write_bytes(
        b'\xef\xbb\xbf"No dog barks\tNo small dog barks\t\r\n\r\nA dog barks\tA small dog barks\r\n'
    )
    rows = [json.loads(line) for line in run("--pairs", path, "--json").splitlines()]
    assert [(row["verdict"], row["p_valid"] > 0.5) for row in rows] == [("valid", True), ("unknown", False)]
    assert rows[0]["trace"][-1]["state"] == "valid"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\n", "holds no pairs"),
        ("a\tb\nc,d\n", "line 2: expected 2 column.*found 1"),
        ("a\tb\tentailment\n", "found 3"),
        ("Left\tRight\na dog barks\ta dog runs\n", "line 1 looks like a header"),
        ("\tb\n", "the premise has no words"),
        ("a\t" + "b " * 2000, "the conclusion is over 2000 characters"),
    ],
    ids=range(6),
)
def test_a_bad_file_is_refused_by_line(run, tmp_path, content, message):
    (tmp_path / "pairs.tsv").write_text(content)
    with pytest.raises(InputError, match=message):
        run("--pairs", tmp_path / "pairs.tsv")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["only one"], "Give premises and a conclusion"),
        (["a", "b", "--pairs", "x"], "not both"),
        (["caf\udce9", "b"], "not UTF-8"),
        (["a", "b", "--precision", "fp16"], "fp16 is refused"),
    ],
)
def test_bad_arguments_are_refused(run, arguments, message):
    with pytest.raises(InputError, match=message):
        run(*arguments)
