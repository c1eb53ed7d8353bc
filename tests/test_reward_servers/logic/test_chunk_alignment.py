import zlib
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from reward_servers.logic.alignment import Alignment, best_pairs
from reward_servers.logic.chunking import chunk_by_rules
from reward_servers.logic.sentence import Sentence
from reward_servers.logic.words import OPERATORS, base_form, tokens

quick = settings(derandomize=True, max_examples=100, deadline=None)
WORDS = st.sampled_from(["a", "no", "dog", "dogs", "cat", "or", "in", "ran", "not", ",", "can't"])
CHUNKS = st.lists(st.lists(WORDS, min_size=1, max_size=3).map(" ".join), max_size=5)


def edits_of(premise, conclusion):
    """With random vectors, of which only those of operators resemble each other."""
    alignment = Alignment(premise, conclusion)
    vectors = {
        p: np.random.default_rng(zlib.crc32(p.encode())).normal(p in OPERATORS, size=256)
        for p in alignment.phrases
    }
    return alignment.edits({phrase: v / np.linalg.norm(v) for phrase, v in vectors.items()})


@pytest.mark.parametrize(
    ("premise", "conclusion", "changes"),
    [
        ("no dog|barks", "no|small dog barks", [("", "small")]),
        ("a dog|that|does not|bark|ran", "a dog ran", [("that does not bark", "")]),
        ("I saw|a dog", "I saw|a cat|or a dog", [("", "a cat or")]),
        ("the dog ran", "the dog|of the dog|ran", [("", "of the dog")]),
        ("every dog|ran", "some animal|ran", [("every", "some"), ("dog", "animal")]),
        ("grizzly|bears ran", "wild|animals ran", [("grizzly bears", "wild animals")]),
        ("He doesn't run.", "he does not run", []),
        ("a dog barks", "dogs bark", [("a", "")]),
    ],
)
def test_edits_are_as_small_as_the_difference(premise, conclusion, changes):
    source, target = Sentence(premise.split("|")), Sentence(conclusion.split("|"))
    phrases = [(source.phrase(edit.source), target.phrase(edit.target)) for edit in edits_of(source, target)]
    assert [
        pair for pair in phrases if [*map(base_form, pair[0].split())] != [*map(base_form, pair[1].split())]
    ] == changes


def test_a_chunk_is_found_in_its_new_place():
    edits = edits_of(Sentence(["in june", "we all swim"]), Sentence(["we all swim", "in june"]))
    assert edits == [(range(2, 5), range(3), False), (range(2), range(3, 5), True)]


@quick
@given(CHUNKS, CHUNKS)
def test_every_word_is_in_exactly_one_edit(first, second):
    premise, conclusion = Sentence(first), Sentence(second)
    edits = edits_of(premise, conclusion)
    assert all(edit.source or edit.target for edit in edits)
    assert sorted(i for edit in edits for i in edit.source) == list(range(len(premise.words)))
    assert [i for edit in edits for i in edit.target] == list(range(len(conclusion.words)))


@quick
@given(CHUNKS, CHUNKS, CHUNKS)
def test_one_inserted_phrase_is_one_edit_however_it_is_chunked(before, added, after):
    premise, conclusion = Sentence([" ".join(before + after)]), Sentence(before + added + after)
    sizes = [len(edit.target) for edit in edits_of(premise, conclusion) if not edit.source]
    growth = len(conclusion.words) - len(premise.words)
    assert sizes == ([growth] if growth else [])


@quick
@given(arrays(float, (3, 4), elements=st.floats(-1, 1)))
def test_no_matching_beats_the_hungarian_one(gain):
    best = max(sum(max(gain[i, j], 0) for i, j in enumerate(p)) for p in permutations(range(4), 3))
    assert sum(gain[pair] for pair in best_pairs(gain)) == pytest.approx(best)


def test_rules_cut_before_function_words():
    chunks = chunk_by_rules("At night, the owl is hunting in the old barn")
    assert chunks == ["At night,", "the owl", "is hunting", "in the old barn"]


@quick
@given(st.text() | CHUNKS.map(" ".join))
def test_rule_chunks_are_the_sentence(text):
    chunks = chunk_by_rules(text)
    assert all(chunks)
    assert " ".join(chunks) == " ".join(text.split())


def test_tokens():
    assert tokens("Cafe\u0301") == ["café"]
    assert tokens("Tom’s dog won't eat -3.5 non-fat bars, it's 5%.") == [
        *("tom", "'s", "dog", "will", "not", "eat", "-3.5", "non-fat", "bars", ",", "it", "is", "5", "%", ".")
    ]


def test_only_agreement_is_ignored():
    for one, other in (("box", "boxes"), ("fly", "flies"), ("glass", "glasses"), ("movie", "movies")):
        assert base_form(one) == base_form(other)
    for one, other in (("universe", "university"), ("new", "news"), ("walk", "walked")):
        assert base_form(one) != base_form(other)
