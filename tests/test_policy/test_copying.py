"""Conclusions that are written by copying, with flan-t5-small's real vocabulary."""

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from entailment.inflection import forms
from policy.t5.copying import COMMON_WORDS, STRIDE, Copying

PROMPT = (
    "deduce. hypothesis: Max is sour.",
    "premise: Wumpuses are jompuses.",
    "premise: Max (a wumpus) ran.",
)


@pytest.fixture(scope="module")
def policy(make_policy):
    return make_policy(model="google/flan-t5-small").for_inference()


@pytest.mark.parametrize(
    ("word", "others"),
    [
        ("jompuses", {"jompus"}),
        ("jompus", {"jompuses"}),
        ("blorks", {"blork"}),
        ("mice", {"mouse"}),
        ("42", set()),
    ],
)
def test_coined_words_have_a_singular_and_a_plural_too(word, others):
    assert others <= set(forms(word)) and len(forms(word)) <= 1 + 5 * len(others)


@settings(max_examples=6)
@given(st.lists(st.text("abjkmpuzé-", min_size=2, max_size=12).map("q{}q".format), min_size=1, max_size=5))
def test_only_whole_words_of_the_prompt_and_common_ones_are_written(policy, words):
    """At this heat any allowed token may come, and the limit falls inside words."""
    policy.writer.limit = lambda _: 9
    written = policy.write([(f"premise: {' '.join(words)}",)] * 32, 50, torch.Generator().manual_seed(0))
    allowed = {form for word in words for form in (*forms(word), f"{word},", f"{word}'s")}
    assert {word for one in written for word in one.text.split()} <= {*allowed, *COMMON_WORDS}


@pytest.mark.parametrize(
    ("text", "learned"),
    [
        ("Max is a jompus.", "max is a jompus"),
        ("if max runs, every wumpus is sour", "if max runs every wumpus is sour"),
        ("max is a jomppus", "max is a"),
        ("premise: max's hypothesis", "max's"),
    ],
)
def test_a_gold_sentence_loses_only_what_cannot_be_copied(policy, text, learned):
    assert policy.vocabulary.decode(policy.writer.target(PROMPT, text), PROMPT) == learned


@torch.no_grad()
def test_the_probabilities_are_those_of_transformers_among_the_allowed_tokens(policy):
    target, trie = policy.writer.target(PROMPT, "max is a jompus"), Copying(policy.vocabulary).trie(PROMPT)
    source, labels = (
        torch.tensor([row], device=policy.hardware.device)
        for row in (policy.vocabulary.encode(PROMPT), target)
    )
    logits, expected = policy.t5.model(source, labels=labels).logits[0], []
    edges = [divmod(edge, STRIDE) for edge in trie.nodes]
    for row, node, token in zip(logits, [0, *trie.walk(target)], target, strict=False):
        parents = {node, 0} if node in trie.ends else {node}
        expected.append(row[token] - row[[own for parent, own in edges if parent in parents]].logsumexp(0))
    ours = policy.token_logps([("premise: other words",), PROMPT], [target[-1:], target])[1]
    torch.testing.assert_close(ours, torch.stack(expected), atol=2e-3, rtol=0)
