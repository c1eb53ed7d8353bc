"""Problems that are encoded once, against plain transformers and against encoding them anew."""

from unittest import mock

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from entailment.state import Action
from modeling.adapters import trained_weights
from policy.t5.network import MASKED, Past

tokens = st.lists(st.integers(3, 40), min_size=1, max_size=9)
STEP = Action((0, 1), False)


@pytest.fixture(scope="module")
def t5(make_policy):
    return make_policy(tune_embeddings=True).t5


def after_plainly(t5, first, block):
    """transformers reads both as one text, in which the first part cannot see the block."""
    ids = torch.tensor([first + block], device=t5.model.device)
    mask = torch.zeros(1, 1, ids.shape[1], ids.shape[1], device=ids.device)
    mask[..., : len(first), len(first) :] = MASKED
    return t5.model.encoder(ids, attention_mask=mask).last_hidden_state[0, len(first) :]


@settings(max_examples=15)
@given(st.lists(st.tuples(tokens, st.lists(tokens, min_size=1, max_size=3)), min_size=1, max_size=3))
def test_each_block_is_read_as_if_it_alone_followed_its_past(t5, rows):
    pasts, blocks = zip(*rows, strict=True)
    ends = torch.tensor([0, *map(len, pasts)]).cumsum(0).tolist()
    states = t5.encode_after(
        blocks, Past(t5.encode_and_keep(pasts)[1], list(map(range, ends, ends[1:], strict=False)))
    )
    ours = torch.cat([own[: sum(map(len, row))] for own, row in zip(states, blocks, strict=True)])
    theirs = torch.cat([after_plainly(t5, first, block) for first, own in rows for block in own])
    torch.testing.assert_close(ours, theirs, atol=1e-4, rtol=1e-4)
    weights = list(t5.model.encoder.parameters())
    gradients = [torch.autograd.grad(own.logsumexp(1).sum(), weights) for own in (ours, theirs)]
    torch.testing.assert_close(*gradients, atol=1e-3, rtol=1e-3)


def waves(problems):
    first = [problem.start for problem in problems] * 2
    second = [state.after(STEP, f"bab can {'fly' if n % 5 else 'dig'}") for n, state in enumerate(first)]
    return first, second, [state.after(Action((len(state.facts),), False), "dog") for state in second[::3]]


def same(first, second):
    return all(
        dict(a.candidates) == pytest.approx(dict(b.candidates), abs=1e-4)
        for a, b in zip(first, second, strict=True)
    )


def test_a_problem_and_each_conclusion_are_read_once_for_all_steps_and_episodes(make_policy, toy_problems):
    actor, anew = make_policy().for_inference(), make_policy()
    actor.token_budget = 150  # so that the kept problems come from several batches
    with (
        mock.patch.object(actor.t5, "encode_and_keep", wraps=actor.t5.encode_and_keep) as problems,
        mock.patch.object(actor.t5, "encode_after", wraps=actor.t5.encode_after) as conclusions,
    ):
        assert all(same(actor.propose(wave, 4), anew.propose(wave, 4)) for wave in waves(toy_problems))
    written = {(s.start, step.conclusion) for wave in waves(toy_problems) for s in wave for step in s.steps}
    assert sum(len(call.args[0]) for call in problems.call_args_list) == len(toy_problems)
    assert sum(len(row) for call in conclusions.call_args_list for row in call.args[0]) == len(written)


def test_nothing_is_kept_of_earlier_weights(make_policy, toy_problems):
    (first, second, _), actor, learner = waves(toy_problems), make_policy().for_inference(), make_policy()
    actor.propose(first, 4)
    for policy in (actor, learner):
        for weight in trained_weights(policy.t5).values():
            weight.mul_(1.5)
    assert same(actor.for_inference().propose(second, 4), learner.propose(second, 4))


def test_more_problems_than_can_be_kept_give_the_same(make_policy, toy_problems, monkeypatch):
    expected = [make_policy().propose(wave, 4) for wave in waves(toy_problems)]
    monkeypatch.setattr("policy.model.KEPT_TOKENS", {"cpu": 200, "cuda": 200})
    actor = make_policy().for_inference()
    assert all(map(same, (actor.propose(wave, 4) for wave in waves(toy_problems)), expected, strict=True))
