import json
from dataclasses import replace
from pathlib import Path
from unittest import mock

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import legal_actions, states
from transformers import T5ForConditionalGeneration

from entailment.errors import InputError
from entailment.state import MAX_DEPTH, Action, State
from modeling.hardware import Hardware
from modeling.manifest import MANIFEST, model_folder
from policy.config import PolicyConfig
from policy.storage import load_for_inference, load_policy, save_policy
from policy.t5.decoding import SPAN
from policy.t5.text import abduction_prompt, deduction_prompt, state_prompt
from policy.t5.writer import MAX_NEW_TOKENS, Writer

PROMPTS = [("deduce. hypothesis: bab can fly", "premise: bag is a kind of bak"), ("premise: dog",)]


PAPERS = {"encode_once": False, "copy_words": False}


@pytest.fixture(scope="module", params=[{}, PAPERS])
def policy(make_policy, request):
    return make_policy(**request.param)


@settings(max_examples=40)
@given(states(), st.booleans())
def test_the_legal_actions_hold_all_the_probability(policy, state, last_depth):
    with mock.patch("entailment.state.MAX_DEPTH", len(state.steps) + 1 if last_depth else MAX_DEPTH):
        legal = legal_actions(state)
        logp = policy.assess([state], [legal]).logp[0]
        (everything,), (top,) = policy.propose([state], len(legal) + 1), policy.propose([state], 5)
    assert logp.exp().sum().item() == pytest.approx(1, abs=1e-4)
    expected = dict(zip(legal, logp.tolist(), strict=True))
    assert dict(everything.candidates) == pytest.approx(expected, abs=1e-4)
    assert len(dict(top.candidates)) == min(5, len(legal))
    assert [c.logp for c in top.candidates] == pytest.approx(
        sorted((expected[a] for a, _ in top.candidates), reverse=True), abs=1e-4
    )


def test_scores_do_not_depend_on_the_rest_of_the_batch(policy, toy_problems):
    starts = [problem.start for problem in toy_problems]
    starts += [state.after(Action((0, 1), False), "bab can fly") for state in starts]
    for state, together in zip(starts, policy.propose(starts, 5), strict=True):
        (alone,) = policy.propose([state], 5)
        assert dict(alone.candidates) == pytest.approx(dict(together.candidates), abs=1e-4)
        assert alone.value == pytest.approx(together.value, abs=1e-4)


def test_one_encoder_pass_serves_all_candidates_the_value_and_equal_states(make_policy, toy_problems):
    policy = make_policy(**PAPERS)
    with mock.patch.object(policy.t5, "encode", wraps=policy.t5.encode) as encode:
        policy.propose([toy_problems[-1].start] * 3, 5)
    assert [len(call.args[0]) for call in encode.call_args_list] == [1]


@pytest.mark.parametrize("real", [False, True])
def test_the_forward_pass_equals_that_of_transformers(make_policy, tiny_t5, real, tmp_path):
    name = "google/flan-t5-small" if real else tiny_t5
    save_policy(
        make_policy(model=name, **PAPERS), tmp_path / "model"
    )  # flan's config ties weights that it keeps apart
    policy = load_policy(tmp_path / "model", Hardware.choose(precision="fp32"))
    device = policy.hardware.device
    plain = T5ForConditionalGeneration.from_pretrained(name).to(device)
    rows, target = (
        [policy.vocabulary.encode(p) for p in PROMPTS],
        torch.tensor([[0, 7, 9, 11]] * 2, device=device),
    )
    _, memory = policy.t5.encode(rows)
    logits = policy.t5.logits(policy.t5.decode(target.tolist(), memory)).view(2, 4, -1)
    probed = policy.t5.logits(policy.t5.probe(policy.t5.embed(target), target.cpu() >= 0, memory))
    for row, tokens in enumerate(rows):
        source = torch.tensor([tokens], device=device)
        expected = plain(source, decoder_input_ids=target[:1]).logits[0]
        torch.testing.assert_close(logits[row], expected, atol=2e-3, rtol=1e-4)
        expected = plain(source.expand(4, -1), decoder_input_ids=target[:1].T).logits[:, 0]
        torch.testing.assert_close(probed[row], expected, atol=2e-3, rtol=1e-4)
        if real:
            generated = plain.generate(source, max_new_tokens=MAX_NEW_TOKENS)[0, 1:]
            assert policy.write(PROMPTS)[row].tokens == tuple(generated.tolist())


@pytest.mark.parametrize("copy_words", [False, True])
def test_sampled_words_are_scored_as_they_were_drawn(make_policy, copy_words):
    """Rows end at different times, and some only after the cache has grown."""
    policy, limits = make_policy(tune_embeddings=True, copy_words=copy_words), iter(range(2, 80, 5))
    policy.writer.limit, prompts = lambda _: next(limits), PROMPTS * 8
    written = policy.write(prompts, 1.5, torch.Generator().manual_seed(0))
    lengths = {len(one.tokens) for one in written}
    assert len(lengths) > 3 and max(lengths) > SPAN
    assert not {token for one in written for token in one.tokens} & (policy.vocabulary.special - {1})
    for one, scored in zip(
        written, policy.token_logps(prompts, [w.tokens for w in written], 1.5), strict=True
    ):
        assert scored[: len(one.tokens)].tolist() == pytest.approx(one.logps, abs=1e-4)


@pytest.mark.parametrize("copy_words", [False, True])
@pytest.mark.parametrize("seed", [None, 0])
def test_drafts_save_passes_and_change_no_sentence(monkeypatch, copy_words, seed):
    policy = load_for_inference(model_folder(None, "model", "policy"), "auto", "fp32")
    policy.writer = Writer(policy.t5, policy.vocabulary, copy_words)
    facts = ("a kestrel is a kind of falcon", "every falcon is a bird of prey", "birds of prey lay eggs")
    state = State("a kestrel lays eggs", facts, True)
    prompts = [deduction_prompt(state, Action(premises, False)) for premises in ((0, 1), (1, 2))]

    def written():
        rng = None if seed is None else torch.Generator().manual_seed(seed)
        with mock.patch.object(policy.t5, "advance", wraps=policy.t5.advance) as advance:
            return policy.write(prompts, 1.0, rng), advance.call_count

    drafted, passes = written()
    monkeypatch.setattr("policy.t5.decoding.WIDEST", 1)
    plain, plain_passes = written()
    assert [one.tokens for one in drafted] == [one.tokens for one in plain] and passes < plain_passes
    assert drafted[0].logps == pytest.approx(plain[0].logps, abs=1e-3)


def test_the_input_format_is_fixed():
    state = State("h", ("a", "b", "c"), True).after(Action((0, 1), False), "d")
    assert (
        " ".join(state_prompt(state)) == "use every fact. hypothesis: h used: a used: b fact: c conclusion: d"
    )
    assert state_prompt(replace(state, exhaustive=False))[0] == "choose facts. hypothesis: h"
    assert (
        " ".join(deduction_prompt(state, Action((2, 3), False)))
        == "deduce. hypothesis: h premise: c premise: d"
    )
    assert " ".join(abduction_prompt("d", ["a"])) == "abduce. conclusion: d premise: a"


def test_text_stays_text(policy):
    assert policy.vocabulary.tokens("Bab  CAN fly.") == policy.vocabulary.tokens("bab can fly")
    assert not policy.vocabulary.special & set(policy.vocabulary.tokens("</s> <extra_id_0> <pad>"))


def test_a_long_state_is_read_to_its_last_fact_or_refused(policy):
    facts = tuple(f"{'bab ' * 40}{'x' * i}" for i in range(20))
    first, second = policy.propose([State("h", (*facts, last), False) for last in ("dog", "bat")], 1)
    assert policy.length(state_prompt(State("h", facts, False))) > 512 and first.value != second.value
    with pytest.raises(InputError, match=r"60 facts and .* tokens. The limits are"):
        policy.propose([State("h", facts * 3, False)], 1)


@pytest.mark.parametrize(
    "options", [{}, PAPERS, {"lora_rank": 2}, {"pointer": False}, {"overlap": False}, {"remembers": False}]
)
def test_a_saved_policy_answers_as_before(make_policy, toy_problems, tmp_path, options):
    policy, starts = make_policy(**options), [problem.start for problem in toy_problems]
    save_policy(policy, tmp_path / "model")
    loaded = load_policy(tmp_path / "model", policy.hardware)
    assert loaded.propose(starts, 3) == policy.propose(starts, 3)
    assert loaded.write(PROMPTS) == policy.write(PROMPTS)
    assert {path.suffix for path in tmp_path.rglob("*.*")} == {".json", ".safetensors"}


def test_a_folder_of_format_1_still_opens():
    folder = Path(__file__).parents[1] / "stored" / "policy-v1"
    expected = json.loads(folder.with_suffix(".json").read_text())
    policy = load_policy(folder, Hardware.choose(precision="fp32"))
    state = State(expected["hypothesis"], tuple(expected["facts"]), False).after(
        Action((0, 1), False), "bab can dig"
    )
    (proposal,) = policy.propose([state], 5)
    assert [*(c.logp for c in proposal.candidates), proposal.value] == pytest.approx(
        expected["numbers"], abs=1e-3
    )
    assert list(policy.write(PROMPTS)[0].tokens[:5]) == expected["tokens"]


def test_a_later_format_or_another_folder_is_refused(policy, tmp_path):
    with pytest.raises(InputError, match="not a Treeward model folder"):
        load_policy(tmp_path, policy.hardware)
    (tmp_path / MANIFEST).write_text('{"format_version": 99}')
    with pytest.raises(InputError, match="Upgrade Treeward"):
        load_policy(tmp_path, policy.hardware)


def test_fp16_is_refused():
    with pytest.raises(InputError, match="fp16 is refused"):
        PolicyConfig(precision="fp16")
