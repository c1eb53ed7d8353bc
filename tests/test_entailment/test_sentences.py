import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from entailment.errors import InputError
from entailment.sentences import distinct, plain, read_sentences, tidy
from entailment.textfile import read_text
from entailment.tree import wording
from treeward.proving.question import Question

FACTS = ["Ice, when warm, melts.", 'Zoë says "yes"; so do I']
QUOTED = ['"Ice, when warm, melts."', '"Zoë says ""yes""; so do I"']
sentences = st.lists(st.text('ab Z,;"é.', min_size=1).filter(wording), min_size=1, max_size=6)


def read(folder, name, text):
    (folder / name).write_bytes(text.encode())
    return read_sentences(folder / name)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "\ufeff- {}\r\n\r\n  2) {}  \r\n".format(*FACTS)),
        *(
            ("a.txt", f"{first}{FACTS[0]}\n{second}{FACTS[1]}")
            for first, second in [
                ("1.", "2)"),
                ("-", "+ "),
                ("●", "\uf0b7\t"),
                ("[1] ", "b) "),
                ("1\t", "2: "),
            ]
        ),
        ("a.csv", f'Premise\n"- {FACTS[0]}"\n{QUOTED[1]}'),
        ("a.csv", "{}\n{}\n".format(*QUOTED)),
        ("a.CSV", "\ufeffid,Fact,source\r\n1,{},x\r\n,,\r\n2, {},y\r\n".format(*QUOTED)),
        ("a.csv", f"id;text\n1;Ice, when warm, melts.\n2;{QUOTED[1]}"),
        ("a.tsv", "sentence\tid\n{}\t1\n{}\t2".format(*FACTS)),
        ("a.jsonl", f"{json.dumps(FACTS[0])}\n\n{json.dumps({'id': 2, 'text': FACTS[1]})}"),
        ("a.json", json.dumps(FACTS)),
        ("a.json", json.dumps({"facts": [f"1. {FACTS[0]}", f"2. {FACTS[1]}"]}, indent=2)),
        ("a.txt", "\x1b[32m{}\x1b[0m\n{}".format(*FACTS).replace(" ", "\u00a0")),
        ("a.json", f"```json\n{json.dumps(FACTS)}\n```\n"),
        ("a.csv", "1,{}\n2,{}".format(*QUOTED)),
        ("a.csv", "My facts:\n{}\n{}".format(*QUOTED)),
        *(
            (name, text.format(*QUOTED))
            for name in ("a.csv", "no suffix")
            for text in (
                "sep=;\nid;fact\n1;{}\n2;{}",
                "sep=|\nfact|id\n{}|1\n{}|2",
                "Facts,,\nExported 2027-01-05,,\n,,\nid,Fact,source\n1,{},x\n2,{},y",
                "fact\n{}\n{}",
            )
        ),
        ("no suffix", json.dumps([{"id": 1, "fact": fact} for fact in FACTS], indent=1)),
        ("no suffix", "\n".join(json.dumps({"fact": fact}) for fact in FACTS)),
        ("a.md", "| id | Fact |\n|--|--|\n| 1 | {} |\n| 2 | {} |".format(*FACTS)),
    ],
)
def test_every_form_gives_the_same_facts(tmp_path, name, text):
    assert read(tmp_path, name, text) == FACTS


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "x,ice melts\ny,water boils", "line 1: expected 1 column"),
        ("a.csv", "id,fact\n1,ice, when warm, melts", "line 2: expected 2 column"),
        ("a.csv", 'fact\n"ice melts\nwater boils', "quotation mark left open"),
        ("a.csv", "fact,text\na,b", "several columns"),
        ("a.csv", "fact\n", "no sentences"),
        ("a.csv", "id;claim\n1;ice melts", "several columns"),
        ("a.txt", "id,fact\n1,ice, when warm, melts", "line 2: expected 2 column"),
        ("a.txt", "id;claim\n1;ice melts\n2;water boils", "line 1 looks like a header"),
        ("a.csv", "claim\nice melts\nwater boils", "line 1 looks like a header"),
        ("a.jsonl", '{"fact": "a"\n{"fact": "b"}', "line 1: this is not JSON"),
        ("a.txt", "PK\x03\x04\x00\x00", "is not text"),
        ("a.json", '{"a": "ice melts", "a": "water boils"}', "the key 'a' twice"),
        ("a.jsonl", '"a"\n{"id": 1}', "line 2: expected a sentence"),
        ("a.jsonl", '"a"\n\n{', "line 3: this is not JSON"),
    ],
)
def test_an_ambiguous_file_is_refused_with_its_cause(tmp_path, name, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, name, text)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_every_encoding_gives_the_same_facts(tmp_path, encoding):
    facts = ["Zoë’s café costs £5 – or €6.", "Water boils at 100 °C."]
    (tmp_path / "a.txt").write_bytes("\r\n".join(facts).encode(encoding))
    assert read_sentences(tmp_path / "a.txt") == facts


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff") | st.sampled_from("£½ é+/v8")))
def test_utf_8_is_never_taken_for_another_encoding(tmp_path_factory, text):
    (path := tmp_path_factory.getbasetemp() / "text").write_bytes(text.encode())
    assert read_text(path) == text


def test_a_cell_that_says_fact_does_not_make_its_row_a_header(tmp_path):
    text = "id,sentence,kind\n1,ice melts,fact\nid,sentence,kind\n2,birds fly,premise"
    assert read(tmp_path, "a.csv", text) == ["ice melts", "birds fly"]


def test_a_sign_or_number_that_begins_a_sentence_stays(tmp_path):
    facts = ["– 40 degrees is cold.", "-5 is odd.", "1.5 is a half more.", "-e is negative.", "Ice melts."]
    assert read(tmp_path, "a.txt", "\n".join(facts)) == facts


def test_spacing_around_punctuation_is_one_spelling():
    natural = "the earth's axis (a line), at 1,500 m"
    assert plain(natural) == "the earth 's axis ( a line ) , at 1,500 m" == plain(plain(natural))
    assert tidy(plain(natural)) == natural


@given(sentences, st.sampled_from(",;\t"))
def test_what_a_csv_writer_wrote_is_read_back(tmp_path_factory, facts, delimiter):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([("id", "fact"), *enumerate(facts)])
    assert read(tmp_path_factory.getbasetemp(), "facts.csv", text.getvalue()) == distinct(facts)


@given(sentences, st.randoms())
def test_the_models_read_the_same_whatever_the_order_case_and_stops(facts, rng):
    respelled = [f" {fact.upper()}." for fact in rng.sample(facts * 2, 2 * len(facts))]
    assert list(Question.of("h", facts).names) == list(Question.of("h", respelled).names)
