"""Making a new policy, and keeping one in a model folder."""

from collections.abc import Iterable
from dataclasses import asdict, fields, replace
from pathlib import Path

import torch
from torch import Tensor
from transformers import AutoConfig, AutoTokenizer, T5ForConditionalGeneration

from entailment.errors import require
from modeling.adapters import merged_weight
from modeling.folder import read_model, replacing, write_model, write_pretrained
from modeling.hardware import Hardware
from modeling.lexicon import Lexicon
from modeling.manifest import model_folder
from modeling.pretrained import load_pretrained
from policy.config import Architecture, PolicyConfig
from policy.lexical.precedents import Precedents
from policy.model import Policy

KIND, T5_FOLDER = "policy", "t5"


def create_policy(config: PolicyConfig, sentences: Iterable[str]) -> Policy:
    """The policy that training starts from. A new one weighs words by their rarity in `sentences`."""
    hardware = Hardware.choose(config.device, config.precision)
    if config.folder is not None:
        return load_policy(model_folder(config.folder, "policy.folder", KIND), hardware)
    architecture = Architecture(**{field.name: getattr(config, field.name) for field in fields(Architecture)})
    if (folder := Path(config.model).expanduser()).is_dir():
        architecture = replace(architecture, model=str(folder.resolve()))
    return _build(architecture.model, Lexicon.of(sentences), architecture, hardware)


def save_policy(policy: Policy, folder: Path) -> None:
    """A tuned T5 is stored whole, as transformers reads it. With LoRA, the folder names its base instead."""
    with replacing(folder) as draft:
        if not policy.architecture.lora_rank:
            write_pretrained(draft / T5_FOLDER, policy.t5.model, policy.vocabulary.tokenizer)
        policy.lexicon.save(draft)
        if policy.precedents:
            policy.precedents.save(draft)
        learned = {"trust": policy.trust, "precedents": bool(policy.precedents)}
        write_model(draft, KIND, asdict(policy.architecture) | learned, _own_weights(policy))


def load_policy(folder: Path, hardware: Hardware) -> Policy:
    settings, weights = read_model(folder, KIND)
    trust, remembers = settings.pop("trust"), settings.pop("precedents")
    architecture = Architecture(**settings)
    source = architecture.model if architecture.lora_rank else str(folder / T5_FOLDER)
    policy = _build(source, Lexicon.load(folder), architecture, hardware)
    policy.trust = trust
    if remembers:
        policy.remember(Precedents.load(folder))
    require(
        weights.keys() == _own_weights(policy).keys(), f"The weights in {folder} do not fit its settings."
    )
    policy.load_state_dict(weights, strict=False)
    return policy


def load_for_inference(folder: Path, device: str, precision: str) -> Policy:
    """A stored policy as rollouts, searches and evaluations run it."""
    return load_policy(folder, Hardware.choose(device, precision)).for_inference()


def without_adapters(policy: Policy) -> Policy:
    """The same policy, with T5's own weights changed and trainable in their place."""
    if not policy.architecture.lora_rank:
        return policy
    plain = _build(
        policy.architecture.model, policy.lexicon, replace(policy.architecture, lora_rank=0), policy.hardware
    )
    plain.trust = policy.trust
    if policy.precedents:
        plain.remember(policy.precedents)
    adapted = ((name, layer) for name, layer in policy.named_modules() if hasattr(layer, "lora_A"))
    merged = {f"{name}.weight": merged_weight(layer, torch.float32) for name, layer in adapted}
    plain.load_state_dict(_own_weights(policy) | merged, strict=False)
    return plain


def _build(source: str, lexicon: Lexicon, architecture: Architecture, hardware: Hardware) -> Policy:
    kind = load_pretrained(AutoConfig, source).model_type
    require(kind == "t5", f"The policy must be a T5, but {source} is a {kind} model.")
    t5 = load_pretrained(T5ForConditionalGeneration, source, dtype=torch.float32)
    return Policy(t5, load_pretrained(AutoTokenizer, source), lexicon, architecture, hardware)


def _own_weights(policy: Policy) -> dict[str, Tensor]:
    weights = policy.state_dict()
    return {name: weights[name] for name in weights if not name.startswith("t5.") or ".lora_" in name}
