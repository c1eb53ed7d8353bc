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
        ("max's jompus ran", "max's jompus ran"),
        ("max is a jomppus", ""),
        ("max can't run", ""),
        ("max is a premise", ""),
    ],
)
def test_a_gold_sentence_is_learned_whole_or_not_at_all(policy, text, learned):
    assert policy.vocabulary.decode(policy.writer.target(PROMPT, text), PROMPT) == learned


def test_an_owner_can_be_named_and_a_sign_is_never_lost(policy):
    prompt = ("premise: Mary’s dog is 5 and has John's bone",)
    assert policy.writer.target(prompt, "mary has a dog") and policy.writer.target(prompt, "john has 5 bones")
    assert not policy.writer.target(prompt, "the dog is -5")


@pytest.mark.parametrize("gap", "\u200b\u200c\ufeff\ufffd▁")
def test_a_character_that_t5_reads_as_a_space_leaves_one_way_to_write(policy, gap):
    prompts, policy.writer.limit = [(f"premise: the caf{gap}s sell{gap}tea in a caf",)] * 64, lambda _: 12
    written = policy.write(prompts, 50, torch.Generator().manual_seed(0))
    assert policy.writer.target(prompts[0], f"caf{gap}s sell{gap}tea")
    trie, pieces = (
        Copying(policy.vocabulary).trie(prompts[0]),
        policy.vocabulary.tokenizer.convert_ids_to_tokens,
    )
    assert not any(pieces(edge % STRIDE).startswith("▁") for edge in trie.nodes if edge >= STRIDE)
    with torch.no_grad():
        scored = policy.token_logps(prompts, [one.tokens for one in written], 50)
    assert scored.sum(1).tolist() == pytest.approx([sum(one.logps) for one in written], abs=1e-3)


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
