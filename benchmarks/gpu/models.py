"""Random models in the shapes that `scale=gpu` names, stored in folders as real ones are."""

import string
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
import transformers
from torch import nn

from benchmarks.gpu.problems import WORDS, conclusion_tokens, problems
from modeling.folder import read_model, write_pretrained
from modeling.hardware import Hardware
from modeling.lexicon import Lexicon
from modeling.manifest import model_folder
from policy.config import Architecture
from policy.lexical.precedents import Precedents
from policy.model import SCORER_KEY, Policy
from policy.storage import load_policy, save_policy
from policy.t5.copying import COMMON_WORDS
from reward_servers.model_config import ModelsConfig
from reward_servers.models.entailment import EntailmentModel
from reward_servers.models.monotonicity import MonotonicityModel
from reward_servers.models.relation import RelationModel
from search.controller.config import ControllerConfig
from search.controller.model import Controller
from search.controller.storage import create_controller, load_controller, save_controller

PROMPT_WORDS = (
    "is a kind of use every choose facts. fact. hypothesis: fact: used: conclusion: premise: deduce. abduce. "
    "& -> step end"
)
CHAT_TEMPLATE = "{% for m in messages %}[SEP] {{ m.role }}: {{ m.content }} {% endfor %}[SEP] assistant:"
POLICIES = ("policy", "papers-policy")
OTHER_LAYERS = 2
"""Only T5 has all its layers. A CPU would need minutes for the whole of Qwen2.5-7B."""


@dataclass(frozen=True)
class Shape:
    name: str
    layers: int
    vocabulary: int
    narrowing: int
    """Every width and number of heads is divided by this."""

    def encoder(self, width: int, heads: int, inner: int) -> dict[str, int]:
        return {
            "hidden_size": width // self.narrowing,
            "num_attention_heads": max(1, heads // self.narrowing),
            "intermediate_size": inner // self.narrowing,
            "num_hidden_layers": OTHER_LAYERS,
        }


LARGE, SMALL = Shape("T5-large's shape", 24, 32128, 1), Shape("a small shape", 2, 2048, 16)


@dataclass(frozen=True)
class RandomModels:
    root: Path

    def write(self, shape: Shape, hardware: Hardware) -> None:
        torch.manual_seed(0)
        for papers, name in enumerate(POLICIES):
            save_policy(_policy(shape, hardware, bool(papers)), self.root / name)
        tokenizer, cpu = _word_pieces(), Hardware.choose("cpu", "fp32")
        for name, (loader, config) in _bases(shape, len(tokenizer)).items():
            with hardware.device:
                model = loader.from_config(config)
            write_pretrained(self.root / name, model, tokenizer)
        for kind in (RelationModel, MonotonicityModel, EntailmentModel):
            _awakened(kind.untrained(str(self.root / "deberta"), cpu, rank=8)).export(self.root / kind.kind)
        controller = create_controller(
            ControllerConfig(model=str(self.root / "albert")), problems(2, 8, 0), cpu
        )
        save_controller(_awakened(controller), self.root / "controller")

    def policy(self, hardware: Hardware, papers: bool = False) -> Policy:
        policy = load_policy(self.root / POLICIES[papers], hardware)
        policy.writer.limit = conclusion_tokens
        return policy

    def controller(self, hardware: Hardware) -> Controller:
        return load_controller(self.root / "controller", hardware)

    def roles(self, device: str, precision: str) -> ModelsConfig:
        folders = {name: name for name in ("relation", "monotonicity", "verifier")}
        folders |= {
            "chunker": "qwen",
            "judge": "qwen",
            "alignment": "mpnet",
            "nli": "deberta",
            "similarity": "bleurt",
        }
        named: dict[str, Any] = {role: str(self.root / name) for role, name in folders.items()}
        return ModelsConfig(**named, device=device, precision=precision)


def _policy(shape: Shape, hardware: Hardware, papers: bool) -> Policy:
    """It has the shipped overlap scorer, so that its episodes are as long as a trained policy's."""
    words = [*PROMPT_WORDS.split(), *(f"sent{n}" for n in range(1, 50)), *COMMON_WORDS, *WORDS]
    pieces = ["<pad>", "</s>", "<unk>", "▁", *"',s", *(f"▁{word}" for word in dict.fromkeys(words))]
    tokenizer = transformers.T5Tokenizer(vocab=[(piece, -1.0) for piece in pieces], extra_ids=0)
    width, inner, heads = (size // shape.narrowing for size in (1024, 4096, 16))
    config = transformers.T5Config(
        vocab_size=shape.vocabulary,
        d_model=width,
        d_ff=inner,
        num_heads=max(2, heads),
        num_layers=shape.layers,
        decoder_start_token_id=0,
    )
    with hardware.device:
        t5 = transformers.T5ForConditionalGeneration(config)
    # The output layer shares these weights, so at their usual size T5 would only repeat the last token.
    nn.init.normal_(t5.shared.weight, std=0.1)
    nn.init.constant_(t5.decoder.final_layer_norm.weight, 10)
    shipped = model_folder(None, "model", "policy")
    architecture = Architecture(model=shape.name, encode_once=not papers, copy_words=not papers)
    policy = Policy(t5, tokenizer, Lexicon.load(shipped), architecture, hardware)
    policy.remember(Precedents.load(shipped))
    policy.trust, weights = 0.1, read_model(shipped, "policy")[1]
    policy.load_state_dict({k: v for k, v in weights.items() if k.startswith(f"{SCORER_KEY}.")}, strict=False)
    return _awakened(policy)


def _word_pieces() -> Any:
    letters = [f"{mark}{letter}" for mark in ("", "##") for letter in string.ascii_lowercase]
    special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    pieces = dict.fromkeys([*special, *letters, *string.punctuation, "is", "kind", "of", *WORDS])
    tokenizer = transformers.BertTokenizer(vocab={piece: number for number, piece in enumerate(pieces)})
    tokenizer.chat_template = CHAT_TEMPLATE
    return tokenizer


def _bases(shape: Shape, words: int) -> dict[str, tuple[Any, Any]]:
    def config(kind: str, sizes: tuple[int, int, int], **options: Any) -> Any:
        return transformers.AutoConfig.for_model(kind, vocab_size=words, **shape.encoder(*sizes), **options)

    plain, classifier = transformers.AutoModel, transformers.AutoModelForSequenceClassification
    deberta = config(
        "deberta-v2",
        (1024, 16, 4096),
        relative_attention=True,
        position_buckets=256,
        share_att_key=True,
        pos_att_type=["p2c", "c2p"],
        norm_rel_ebd="layer_norm",
        position_biased_input=False,
        pooler_hidden_size=1024 // shape.narrowing,
        id2label=dict(enumerate(("contradiction", "entailment", "neutral"))),
    )
    qwen = config("qwen2", (3584, 28, 18944), num_key_value_heads=max(1, 4 // shape.narrowing))
    return {
        "deberta": (classifier, deberta),
        "bleurt": (classifier, config("bert", (1024, 16, 4096), num_labels=1)),
        "mpnet": (plain, config("mpnet", (768, 12, 3072))),
        "albert": (plain, config("albert", (4096, 64, 16384))),
        "qwen": (transformers.AutoModelForCausalLM, qwen),
    }


def _awakened[Model: nn.Module](model: Model) -> Model:
    """Weights that start at zero are made random, so that every part shows in the output."""
    for weight in model.parameters():
        if weight.requires_grad and not weight.any():
            nn.init.normal_(weight, std=0.02)
    return model
