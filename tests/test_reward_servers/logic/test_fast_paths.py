"""Each shortcut gives what plain transformers gives."""

from unittest import mock

import pytest
import torch
from transformers import (
    AutoModelForCausalLM,
    AutoModelForSequenceClassification,
    AutoTokenizer,
    BertConfig,
    BertForSequenceClassification,
    LlamaConfig,
    LlamaForCausalLM,
)

from entailment.errors import InputError
from modeling.embeddings import Embedder
from modeling.hardware import Hardware
from reward_servers.model_config import ModelsConfig
from reward_servers.models.chunker import LanguageModelChunker
from reward_servers.models.judge import EXAMPLES, INSTRUCTION, QUESTION, Judge
from reward_servers.models.loading import load_model
from reward_servers.models.nli import NliModel
from reward_servers.models.relation import RelationModel
from reward_servers.roles import Role

FP32 = Hardware.choose("cpu", "fp32")
PAIRS = [("a dog barks at the moon", "an animal makes a noise"), ("ice", "ice melts"), ("", "")]
TURNS = "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>{% endfor %}"


def tiny_chat_model(folder, template):
    tokenizer = AutoTokenizer.from_pretrained(ModelsConfig.judge)
    tokenizer.chat_template = template
    tokenizer.add_tokens(["<think>", "</think>"])
    tokenizer.save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
    LlamaForCausalLM(LlamaConfig(vocab_size=len(tokenizer), initializer_range=0.3, **sizes)).save_pretrained(
        folder
    )
    return str(folder)


@torch.inference_mode()
def test_chunker_margins_equal_an_uncached_pass():
    chunker = LanguageModelChunker(ModelsConfig.chunker, FP32)
    copies = [
        chunker.copy(text.split()) for text in ("plants need water", "No photosynthesising cell is red.")
    ]
    chat, separator = chunker.chat, chunker.chat.encode(" |")[0]
    ids, starts = copies[1]
    logits = chat.model(torch.tensor([chat.prompt + ids]), logits_to_keep=len(ids)).logits[0]
    expected = [(logits[i - 1, separator] - logits[i - 1, ids[i]]).item() for i in starts]
    assert len(expected) == 4
    assert chunker.margins(copies)[1] == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(
    ("opening", "added"), [("<|im_start|>assistant\n", ""), ("<|im_start|><think>\n", "\n</think>\n\n")]
)
@torch.inference_mode()
def test_judge_follows_the_chat_template_and_closes_a_thought(tmp_path, opening, added):
    name = tiny_chat_model(tmp_path, TURNS + "{{ " + repr(opening) + " }}")
    model, tokenizer = AutoModelForCausalLM.from_pretrained(name), AutoTokenizer.from_pretrained(name)
    expected = []
    for pair in PAIRS:
        texts = [text for *example, answer in EXAMPLES for text in (QUESTION.format(*example), answer)]
        texts = [f"{INSTRUCTION}\n\n{texts[0]}", *texts[1:], QUESTION.format(*pair)]
        messages = [{"role": ("user", "assistant")[i % 2], "content": text} for i, text in enumerate(texts)]
        prompt = tokenizer.apply_chat_template(messages, tokenize=False)
        ids = [token for text in (prompt, added) for token in tokenizer(text)["input_ids"]]
        logits = model(torch.tensor([ids]), logits_to_keep=1).logits[0, -1]
        expected.append(logits[tokenizer.convert_tokens_to_ids(["Yes", "No"])].softmax(-1)[0].item())
    assert Judge(name, FP32)(PAIRS) == pytest.approx(expected, abs=1e-4)

    thinker = Judge(name, FP32, thinking_tokens=3)
    assert (thinker(PAIRS) != pytest.approx(expected, abs=1e-4)) == bool(added)
    with mock.patch.object(thinker.chat.model, "generate", wraps=thinker.chat.model.generate) as generate:
        together = thinker(PAIRS)
    assert generate.call_count == bool(added)
    assert together == pytest.approx([thinker([pair])[0] for pair in PAIRS], abs=1e-4)
    assert set(thinker.chat.encode("<|im_end|>")).isdisjoint(tokenizer.all_special_ids)
    with pytest.raises(InputError, match="too long"):
        Judge(name, FP32)([("word " * 3000, "word")])


def test_a_model_without_a_chat_template_is_refused(tmp_path):
    with pytest.raises(InputError, match="no chat template"):
        Judge(tiny_chat_model(tmp_path, None), FP32)


@torch.inference_mode()
def test_narrowed_positions_change_nothing():
    name = ModelsConfig.nli
    model, tokenizer = (
        AutoModelForSequenceClassification.from_pretrained(name),
        AutoTokenizer.from_pretrained(name),
    )
    pairs = [*PAIRS, ("the dog ran and " * 40, "a dog ran"), ("the dog ran and " * 70, "a cat ran")]
    expected = [
        model(**tokenizer([a], [b], return_tensors="pt")).logits[0].softmax(-1)[1].item() for a, b in pairs
    ]
    assert NliModel(name, FP32, token_budget=256)(pairs) == pytest.approx(expected, rel=1e-3)


def test_a_merged_adapter_equals_the_trained_one(tmp_path):
    model = RelationModel.untrained(ModelsConfig.nli, FP32, rank=2)
    torch.manual_seed(0)
    for weight in model.parameters():
        if weight.requires_grad:
            weight.data = (0.05 * torch.randn_like(weight)).half().float()
    model.export(tmp_path / "relation")
    expected = model.logits(PAIRS).softmax(-1).detach()
    loaded = RelationModel.load(str(tmp_path / "relation"), FP32)
    torch.testing.assert_close(torch.tensor(loaded(PAIRS)), expected, atol=1e-4, rtol=0)

    def shipped(precision):
        return load_model(Role.RELATION, ModelsConfig(precision=precision)).fingerprint

    assert shipped("fp32") == shipped("bf16") != loaded.fingerprint


@torch.inference_mode()
def test_embeddings_are_mean_pooled_and_read_to_the_end():
    embed, tokenizer = (
        Embedder(ModelsConfig.alignment, FP32),
        AutoTokenizer.from_pretrained(ModelsConfig.alignment),
    )
    mean = embed.model(**tokenizer("a dog", return_tensors="pt")).last_hidden_state[0].mean(0)
    short, first, second = embed(["a dog", "dog " * 510 + "cat " * 90, "dog " * 510 + "tax " * 90])
    torch.testing.assert_close(short, mean / mean.norm(), atol=1e-5, rtol=0)
    assert first @ second < 0.999


def test_similarity_serves_bleurt_and_refuses_to_truncate(tmp_path):
    tokenizer = AutoTokenizer.from_pretrained(ModelsConfig.alignment)
    tokenizer.save_pretrained(tmp_path)
    sizes = {"hidden_size": 12, "intermediate_size": 12, "num_hidden_layers": 1, "initializer_range": 0.5}
    model = BertForSequenceClassification(BertConfig(num_labels=1, **sizes)).eval()
    model.save_pretrained(tmp_path)
    similarity = load_model(Role.SIMILARITY, ModelsConfig(similarity=str(tmp_path), device="cpu"))
    expected = model(**tokenizer("the reference", "a guess", return_tensors="pt")).logits.item()
    assert similarity([("a guess", "the reference")]) == pytest.approx([expected], abs=1e-5)
    with pytest.raises(InputError, match="too long"):
        similarity([("word " * 600, "word")])
