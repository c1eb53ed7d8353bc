import json
import subprocess
import sys

import pytest

from entailment.errors import InputError
from entailment.reading.files import read_pairs
from entailment.reading.records import read_records
from entailment.rows import read_problems, read_rows
from treeward.commands import prove

PAIRS = [("No dog barks.", "No small dog barks."), ("Ice melts.", "Something melts.")]
ROWS = [
    {"hypothesis": "h", "facts": ["ice melts", "ice melts", "e. coli grows"]},
    {"hypothesis": "g", "facts": ["c"]},
]


@pytest.fixture
def saved(tmp_path):
    def saved(text):
        (tmp_path / "file").write_text(text)
        return tmp_path / "file"

    return saved


@pytest.mark.parametrize("delimiter", "\t,;")
@pytest.mark.parametrize(
    "layout",
    [
        "{}|{}\n{}|{}",
        "Premise|Conclusion\n{}|{}\n{}|{}",
        "Sentence A|Sentence B\n{}|{}\n\n{}|{}|",
        "label|hypothesis|premise\nyes|{1}|{0}\nno|{3}|{2}",
        "sep=|\n{}|{}\n{}|{}",
        "My pairs|\n|\nsentence1|sentence2\n{}|{}\n{}|{}",
        "My pairs\n\n{}|{}\n{}|{}",
        "1. {}|{}\n2. {}|{}",
        "a. {}|- {}\nb. {}|- {}",
        "1|{}|{}\n2|{}|{}",
        '"{}"|"{}"\n"{}"|"{}"',
    ],
)
def test_every_table_gives_the_same_pairs(saved, layout, delimiter):
    text = layout.replace("|", delimiter).format(*PAIRS[0], *PAIRS[1])
    assert [row[1:] for row in read_pairs(saved(text))] == PAIRS


def test_a_comma_in_a_sentence_does_not_separate(saved):
    for delimiter in "\t;":
        ((_, *pair),) = read_pairs(saved(f"Ice, when warm, melts{delimiter}Ice melts"))
        assert pair == ["Ice, when warm, melts", "Ice melts"]
    with pytest.raises(InputError, match=r"line 1: expected 2 column.* found 4"):
        read_pairs(saved("Ice, when warm, melts,Ice melts"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("If it rains, the street is wet", "expected 2 column"),
        ("Source sentence\tTarget sentence\nIce melts\tIce changes", "looks like a header"),
        ("Source text\tTarget claim\nIce melts\tIce changes", "looks like a header"),
        ("Satz 1,Satz 2\nIce melts,Ice changes", "looks like a header"),
    ],
)
def test_a_row_that_may_be_no_pair_is_refused(saved, text, message):
    with pytest.raises(InputError, match=f"line 1.*{message}"):
        read_pairs(saved(text))


def test_pairs_in_json(saved):
    text = json.dumps([{"premise": premise, "conclusion": conclusion} for premise, conclusion in PAIRS])
    assert [row[1:] for row in read_pairs(saved(text))] == PAIRS


@pytest.mark.parametrize(
    ("text", "second"),
    [
        ("\n\n".join(map(json.dumps, ROWS)), "line 3"),
        ("\n".join(json.dumps(row, indent=1) for row in ROWS), "line 9"),
        (json.dumps(ROWS, indent=1), "item 2"),
        (json.dumps({"problems": ROWS}), "item 2"),
    ],
)
def test_records_come_with_their_places(saved, text, second):
    places, records = zip(*read_records(path := saved(text)), strict=True)
    assert (list(records), places[1]) == (ROWS, f"{path}, {second}")


def test_a_value_that_is_no_record_is_named(saved):
    with pytest.raises(InputError, match="item 2: expected a JSON object"):
        list(read_records(saved('[{"a": 1}, "b"]')))


def test_a_problems_facts_lose_their_markers_and_keep_their_names(saved):
    marked = [f"{number}. {fact}" for number, fact in enumerate(ROWS[0]["facts"], 1)]
    path = saved(json.dumps(ROWS[0] | {"facts": marked}))
    ((row, _),) = read_problems(path)
    assert row.facts == {"sent1": "ice melts", "sent2": "ice melts", "sent3": "e. coli grows"}
    assert list(read_rows(path, with_proofs=False)[0].facts.values()) == marked


def test_prove_says_once_that_it_ignores_proofs(saved, capsys):
    prove._problems(saved(json.dumps([row | {"proof": ""} for row in ROWS])))
    assert not capsys.readouterr().err
    prove._problems(saved(json.dumps([row | {"proof": "sent1 -> hypothesis"} for row in ROWS])))
    (line,) = capsys.readouterr().err.splitlines()
    assert "'proof' in 2 of 2 rows is ignored" in line


def test_a_table_in_utf_16_on_standard_input():
    code = "from entailment.sentences import *; print(read_sentences(Path('-')))"
    piped = "id;fact\r\n1;Ice, when warm, melts\r\n".encode("utf-16")
    result = subprocess.run([sys.executable, "-c", code], input=piped, capture_output=True, check=True)
    assert result.stdout.strip() == b"['Ice, when warm, melts']"


def test_a_row_of_one_list_is_not_taken_for_an_array_of_rows(saved):
    ((place, record),) = read_records(saved('{"premises": ["Ice melts."]}'))
    assert place.endswith("line 1") and record == {"premises": ["Ice melts."]}
