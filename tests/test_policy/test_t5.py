"""Each shortcut of our forward pass, against plain transformers."""

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from modeling.adapters import load_trained_weights, trained_weights
from modeling.batching import pad
from policy.storage import without_adapters
from policy.t5.dropout import Dropout
from policy.t5.sampling import pick

token_rows = st.lists(st.integers(3, 40), min_size=1, max_size=7)
PROMPTS = [
    ("deduce. hypothesis: a kestrel is a bird", "premise: a kestrel is a falcon"),
    ("premise: ice melts",),
]


@pytest.fixture(scope="module", params=[{"tune_embeddings": True}, {"lora_rank": 2}])
def policy(make_policy, request):
    return make_policy(**request.param)


def logits(policy, sources, targets):
    """Ours and theirs, for the real tokens."""
    (ids, mask), (inputs, real) = (pad(rows, policy.hardware.device) for rows in (sources, targets))
    with policy.t5.linears.kept():
        ours = policy.t5.logits(policy.t5.decode(targets, policy.t5.encode(sources)[1]))
    with policy.hardware.autocast():
        return ours, policy.t5.model(ids, attention_mask=mask, decoder_input_ids=inputs).logits[real]


@settings(max_examples=15)
@given(st.lists(st.tuples(token_rows, token_rows), min_size=1, max_size=4))
def test_packed_rows_and_merged_matrices_give_the_same_logits_and_gradients(policy, rows):
    weights = [weight for weight in policy.t5.parameters() if weight.requires_grad]
    both = logits(policy, *zip(*rows, strict=True))
    torch.testing.assert_close(*both, atol=1e-4, rtol=1e-4)
    gradients = [torch.autograd.grad(own.logsumexp(1).sum(), weights) for own in both]
    torch.testing.assert_close(*gradients, atol=1e-3, rtol=1e-3)


def test_probes_ignore_their_padding(policy):
    real = torch.tensor([[True, False, True], [False, True, False]])
    queries, (_, memory) = (
        torch.randn(2, 3, 32, device=policy.hardware.device),
        policy.t5.encode([[5, 6, 7], [8]]),
    )
    torch.testing.assert_close(*(policy.t5.probe(queries, own, memory)[real] for own in (real, real | True)))


@torch.no_grad()
def test_frozen_bf16_is_as_near_to_fp32_as_transformers_own(make_policy):
    exact, rounded = (make_policy(model="google/flan-t5-small", precision=name) for name in ("fp32", "bf16"))
    rows = [exact.vocabulary.encode(prompt) for prompt in PROMPTS]
    expected = logits(exact, rows, rows)[1].softmax(1)
    ours, theirs = (
        (own.float().softmax(1) - expected).abs().sum() for own in logits(rounded.for_inference(), rows, rows)
    )
    assert ours < 3 * theirs  # on so few tokens, each is mostly chance


def test_frozen_matrices_follow_new_weights(make_policy):
    actor, learner = make_policy(lora_rank=2).for_inference(), make_policy(lora_rank=2)
    before = actor.write(PROMPTS)
    for weight in trained_weights(learner).values():
        weight.mul_(1.5)
    load_trained_weights(actor, trained_weights(learner))
    assert before != actor.for_inference().write(PROMPTS) == learner.write(PROMPTS)
    assert without_adapters(learner).write(PROMPTS) == learner.write(PROMPTS)


def test_picking_by_blocks_is_argmax_or_a_fair_draw():
    torch.manual_seed(0)
    logp = (4 * torch.randn(64, 384)).log_softmax(1)
    assert pick(logp, None).equal(logp.argmax(1))
    drawn = pick(logp[:1].expand(20_000, -1), 1 - torch.rand(20_000, 2))
    torch.testing.assert_close(drawn.bincount(minlength=384) / len(drawn), logp[0].exp(), atol=0.01, rtol=0)


def test_dropout_drops_its_share_and_keeps_the_mean():
    dropout = Dropout(64)
    dropout.p = 0.25
    dropped = dropout(torch.ones(5000, 64))
    assert ((dropped == 0).float().mean(), dropped.mean()) == pytest.approx((0.25, 1), abs=0.01)
    assert dropout.eval()(dropped) is dropped
