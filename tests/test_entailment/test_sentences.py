import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from entailment.errors import InputError
from entailment.sentences import distinct, plain, read_sentences, tidy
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
    ],
)
def test_every_form_gives_the_same_facts(tmp_path, name, text):
    assert read(tmp_path, name, text) == FACTS


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "1,ice melts\n2,water boils", "line 1: expected 1 column"),
        ("a.csv", "id,fact\n1,ice, when warm, melts", "line 2: expected 2 column"),
        ("a.csv", 'fact\n"ice melts\nwater boils', "quotation mark left open"),
        ("a.csv", "fact,text\na,b", "several columns"),
        ("a.csv", "fact\n", "no sentences"),
        ("a.csv", "id;claim\n1;ice melts", "several columns"),
        ("a.txt", "id,fact\n1,ice melts", "begins like JSON or a table"),
        ("a.txt", '{"fact": "ice melts"}', "begins like JSON or a table"),
        ("a.json", '{"a": "ice melts", "a": "water boils"}', "the key 'a' twice"),
        ("a.jsonl", '"a"\n{"id": 1}', "line 2: expected a sentence"),
        ("a.jsonl", '"a"\n\n{', "line 3: this is not JSON"),
    ],
)
def test_an_ambiguous_file_is_refused_with_its_cause(tmp_path, name, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, name, text)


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
