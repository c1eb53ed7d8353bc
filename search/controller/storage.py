"""Making a new controller, and keeping one in a model folder."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer

from entailment.errors import require
from entailment.problem import Problem
from modeling.encoder import WHOLE, apply_difference, source_of
from modeling.folder import read_model, replacing, write_model, write_pretrained
from modeling.hardware import Hardware
from modeling.lexicon import Lexicon
from modeling.pretrained import load_pretrained
from search.controller.config import ControllerConfig
from search.controller.model import Controller, Shape

KIND = "controller"


def create_controller(
    config: ControllerConfig, problems: Sequence[Problem], hardware: Hardware
) -> Controller:
    shape = Shape(
        config.overlap, config.hypothesis_aware, knows_distractors=not all(p.exhaustive for p in problems)
    )
    sentences = (sentence for problem in problems for sentence in problem.gold.sentences)
    return _build(config.model, Lexicon.of(sentences), shape, hardware)


def save_controller(controller: Controller, folder: Path) -> None:
    with replacing(folder) as draft:
        write_pretrained(draft / WHOLE, controller.encoder, controller.reader.tokenizer)
        controller.lexicon.save(draft)
        write_model(draft, KIND, asdict(controller.shape), controller.heads.state_dict())


def load_controller(folder: Path, hardware: Hardware) -> Controller:
    settings, weights = read_model(folder, KIND)
    controller = _build(source_of(folder), Lexicon.load(folder), Shape(**settings), hardware)
    apply_difference(controller.encoder, folder)
    fits = weights.keys() == controller.heads.state_dict().keys()
    require(fits, f"The weights in {folder} do not fit its settings.")
    controller.heads.load_state_dict(weights)
    return controller


def _build(source: str, lexicon: Lexicon, shape: Shape, hardware: Hardware) -> Controller:
    kind = load_pretrained(AutoConfig, source).model_type
    require(
        kind in ("albert", "bert"), f"The controller must be an ALBERT or a BERT, but {source} is a {kind}."
    )
    encoder = load_pretrained(
        AutoModel,
        source,
        dtype=torch.float32,
        add_pooling_layer=False,
        attention_probs_dropout_prob=0.0,
        # Fused attention is the slower one on a CPU.
        attn_implementation="eager" if hardware.device.type == "cpu" else None,
    )
    tokenizer = load_pretrained(AutoTokenizer, source, split_special_tokens=True)
    return Controller(encoder, tokenizer, lexicon, shape, hardware)
