"""A pretrained encoder with a LoRA adapter and a new head, and the folder that stores the two."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar, Self

import torch
from torch import Tensor, nn

from entailment.errors import require
from modeling.adapters import LORA_SCALE, add_lora, load_trained_weights, trained_weights
from modeling.batching import pad
from modeling.fingerprint import fingerprint
from modeling.folder import read_model, replacing, write_model
from modeling.hardware import Hardware
from modeling.manifest import locate
from reward_servers.models.deberta import cast_linear_layers, load_classifier
from reward_servers.models.disentangled import DisentangledEncoder

LORA_TARGETS = ("query_proj", "value_proj", "dense")


class Classifier(nn.Module):
    kind: ClassVar[str]
    classes: ClassVar[int]
    targets: ClassVar[tuple[str, ...]] = LORA_TARGETS

    def __init__(self, base: str, pretrained: Any, tokenizer: Any, hardware: Hardware, budget: int) -> None:
        super().__init__()
        require(pretrained.config.model_type == "deberta-v2", f"{base} is not a DeBERTa-v2 or -v3 model.")
        self.base, self.tokenizer, self.hardware, self.token_budget = base, tokenizer, hardware, budget
        self.encoder = pretrained.base_model.requires_grad_(False)
        self._quick = DisentangledEncoder(self.encoder, hardware.dtype)
        self.heads = nn.Linear(self.encoder.config.hidden_size, self.classes)
        nn.init.zeros_(self.heads.weight)
        nn.init.zeros_(self.heads.bias)
        self.fingerprint = ""

    @classmethod
    def untrained(cls, base: str, hardware: Hardware, rank: int) -> Self:
        model = cls(base, *load_classifier(base), hardware, 2048)
        add_lora(model.encoder, rank, cls.targets)
        for module in model.modules():
            if isinstance(module, nn.Dropout):
                module.p = 0.0  # samples are seldom seen twice, and dropout is slow on a CPU
        return model._placed()

    @classmethod
    def load(cls, name: str, hardware: Hardware, token_budget: int = 2048) -> Self:
        """`shipped` or a folder. The adapter is merged into the weights, and so costs nothing."""
        folder = locate(name, cls.kind)
        settings, weights = read_model(folder, cls.kind)
        model = cls(settings["base"], *load_classifier(settings["base"]), hardware, token_budget)
        model.fingerprint = fingerprint(
            [*model.encoder.parameters(), *(weights[key] for key in sorted(weights))]
        )
        own = trained_weights(model) | dict(model.encoder.named_parameters("encoder"))
        for key, weight in weights.items():
            if ".lora_B." in key:
                continue
            if ".lora_A." in key:
                weight = LORA_SCALE * weights[key.replace("lora_A", "lora_B")].float() @ weight.float()
                key = key.replace(".lora_A.default", "")
            fits = key in own and own[key].shape == weight.shape
            require(fits, f"The weights in {folder} do not fit {settings['base']}: see {key}.")
            own[key].add_(weight)
        model._quick.linears.freeze()
        return model._placed().eval()

    def restore(self, folder: Path) -> None:
        """Go on training from what `export` wrote."""
        load_trained_weights(self, read_model(folder, self.kind)[1])

    def export(self, folder: Path) -> None:
        weights = {name: weight.half() for name, weight in trained_weights(self).items()}
        with replacing(folder) as draft:
            write_model(draft, self.kind, {"base": self.base}, weights)

    def states(self, rows: Sequence[Sequence[int]], extra: Tensor | float = 0.0) -> Tensor:
        """[rows, tokens, width], in fp32. `extra` is added to the words' embeddings."""
        ids, mask = pad(rows, self.hardware.device, self.tokenizer.pad_token_id)
        embedded = self.encoder.get_input_embeddings()(ids) + extra
        if DisentangledEncoder.fits(self.encoder.config):
            return self._quick(embedded, mask)
        with self.hardware.autocast():
            return self.encoder(inputs_embeds=embedded, attention_mask=mask.long()).last_hidden_state.float()

    def _placed(self) -> Self:
        cast_linear_layers(self.encoder, self.hardware.dtype)
        return self.to(self.hardware.device)


def probabilities(logits: Sequence[Tensor]) -> list[list[float]]:
    return torch.stack(list(logits)).softmax(-1).tolist() if logits else []
