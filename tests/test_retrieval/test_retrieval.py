import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from entailment.config import DataConfig
from entailment.coverage import Coverage, coverage
from entailment.dataset import read_split
from entailment.errors import InputError
from entailment.sentences import distinct, read_sentences
from modeling.hardware import Hardware
from modeling.manifest import leaf_key
from retrieval.config import MODEL
from retrieval.index import Index
from retrieval.ranking import Ranker
from retrieval.retriever import Retriever
from treeward.cli import main

CLEAN = ["A kestrel is a falcon.", "3 is less than 4", "-5 degrees is cold"]


@pytest.fixture(scope="module")
def retriever():
    return Retriever.load(MODEL, Hardware.choose())


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "\ufeff" + "\r\n\r\n".join(CLEAN) + "\r\n---\r\na kestrel is a falcon"),
        ("a.md", "".join(f"  - {line}  \n" for line in CLEAN)),
        ("a", "".join(f"{number}. {line}\n" for number, line in enumerate(CLEAN, 9))),
        ("a.json", json.dumps(CLEAN)),
        ("a.JSON", json.dumps(dict(enumerate(CLEAN)), indent=1)),
    ],
)
def test_sentences_as_people_save_them(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    assert read_sentences(tmp_path / name) == CLEAN


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.txt", " \n-\n", "no sentences"),
        ("a.txt", "word " * 2000, "one on each line"),
        ("a.json", "[1]", "list of sentences"),
        ("a.json", '["a",\n]', "line 1: .*trailing comma"),
    ],
)
def test_an_unclear_file_is_refused(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=message):
        read_sentences(tmp_path / name)


@given(st.lists(st.text("ab <>-1.A")))
def test_distinct_sentences_are_the_users_own(sentences):
    kept = distinct(sentences)
    assert distinct(kept) == kept and set(kept) <= {sentence.strip() for sentence in sentences}


def test_sentences_that_differ_in_a_sign_both_stay():
    different = [
        f"x {one}" for one in ("< 2", "> 2", "≤ 2", "= 2", "!= 2", "-2", "2", "$2", "1.5", "1/5", "a / b")
    ]
    different += [f"x {one}" for one in (".5", "5", "-$2", "a-", "a", "10 - 2", "10 / 2", "no, a", "no a")]
    assert distinct([*different, "X 2.", "x a/b"]) == different


def test_coverage_of_the_data_sets_own_sentences(real_data):
    dev = read_split(real_data / "entailmentbank", 3, "dev")
    given = coverage([row.facts.values() for row in dev.given], dev.gold)
    assert (round(100 * given.all_leaves, 1), round(100 * given.all_leaves_verbatim, 1)) == (54.0, 43.9)
    corpus = DataConfig(root=str(real_data / "entailmentbank")).load_corpus()
    assert "mercury is a kind of planet" in corpus
    assert coverage([[]], dev.gold[:1]) == Coverage(0, 0, 0)


def test_the_index_is_cached_by_corpus_and_model(retriever, tiny_albert):
    embedded = []
    for sentences, model in ((CLEAN, retriever), (CLEAN, retriever), (CLEAN[:2], retriever)):
        Index.of(sentences, model, embedded.append)
    other = Index.of(CLEAN, Retriever.load(tiny_albert, Hardware.choose()), embedded.append)
    assert embedded == [3, 2, 3] and other.vectors.shape == (3, 32)


def test_a_conclusion_brings_in_a_fact_that_the_hypothesis_does_not(retriever):
    hypothesis, wanted = "a kestrel lays eggs", "a tiercel is a male raptor"
    corpus = [*DataConfig().load_corpus(), wanted, hypothesis]
    ranker = Ranker(retriever, Index.of(corpus, retriever))
    (first,), (second,) = (
        ranker.top([hypothesis], 10, more) for more in (None, [["a kestrel is a tiercel raptor"]])
    )
    assert wanted not in first and wanted in second and hypothesis not in first + second


def test_fit_retriever_learns_its_training_trees(tiny_albert, toy_root, tmp_path, capsys):
    facts = [fact for problem in read_split(toy_root, 1, "train").problems for fact in problem.facts]
    (tmp_path / "corpus.txt").write_text("\n".join(facts))
    data = [f"data.root={toy_root}", f"data.corpus={tmp_path / 'corpus.txt'}", "data.split=train"]
    settings = [f"retriever.model={tiny_albert}", "retriever.facts=3", "retriever_training.rate=3e-3"]
    assert main(["fit", "retriever", *data, *settings, f"run_dir={tmp_path / 'run'}"]) == 0
    figures = json.loads(capsys.readouterr().out)
    assert figures["trained"]["recall"] > figures["untrained"]["recall"]
    losses = [json.loads(line)["retrieval_loss"] for line in (tmp_path / "run/history.jsonl").open()]
    assert sum(losses[-4:]) < 0.9 * sum(losses[:4])


def test_a_retriever_of_format_version_1_still_remembers_its_trees():
    stored = Retriever.load(
        str(Path(__file__).parents[1] / "stored" / "retriever-v1"), Hardware.choose("cpu", "fp32")
    )
    assert (stored.hypotheses @ stored.embed(["a cat eats"])[0]).tolist() == pytest.approx(
        [0.9519, 0.9213], abs=1e-3
    )
    assert stored.leaves[0] == list(
        map(leaf_key, ["a longer tube sounds lower", "a tuba has a longer tube than a trumpet"])
    )
