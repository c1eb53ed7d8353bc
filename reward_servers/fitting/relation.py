"""`treeward fit relation`: the objective, and its score against the untrained NLI model."""

from collections.abc import Sequence
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any

import numpy as np
import torch
from torch.nn.functional import cross_entropy

from modeling.hardware import Hardware
from modeling.objective import Loss
from reward_servers.fitting.config import RelationFitConfig
from reward_servers.fitting.pairs import TABLE_1, PhrasePair
from reward_servers.fitting.relation_data import RelationData
from reward_servers.logic.relations import Relation
from reward_servers.models.nli import NliModel
from reward_servers.models.relation import RelationModel

SMOOTHING = 0.02
"""No relation is ever ruled out, so one doubtful edit lowers a reward without wiping it out."""
_WITHIN_NLI = [relation for relation in Relation if relation not in (Relation.NEGATION, Relation.COVER)]


class RelationFit:
    def __init__(self, config: RelationFitConfig, seed: int) -> None:
        self._config = config
        self._data = RelationData(config.data)
        torch.manual_seed(seed)
        hardware = Hardware.choose(config.device, config.precision)
        self.model = RelationModel.untrained(config.base, hardware, config.lora_rank)

    def samples(self, rng: Random) -> list[PhrasePair]:
        return self._data.training(self._config.samples, rng)

    def tokens(self, sample: PhrasePair) -> int:
        return 2 * len(self.model.encode([sample[:2]])[0])

    def loss(self, samples: Sequence[PhrasePair]) -> Loss:
        logits = self.model.logits([sample[:2] for sample in samples])
        labels = torch.tensor([sample.relation for sample in samples], device=logits.device)
        total = cross_entropy(logits, labels, reduction="sum", label_smoothing=SMOOTHING)
        return Loss(total, {"loss": total.item(), "accuracy": (logits.argmax(-1) == labels).sum().item()})

    def export(self, folder: Path) -> None:
        self.model.export(folder)

    def evaluate(self) -> dict[str, Any]:
        pairs = list(self._data.held_out(self._config.split, self._config.held_out))
        questions = [pair[:2] for pair in pairs + TABLE_1]
        untrained = two_way_nli(NliModel(self._config.base, self.model.hardware), questions)
        return {
            "split": self._config.split,
            "pairs": len(pairs),
            "trained": _scores(pairs, self.model(questions)),
            "untrained": _scores(pairs, untrained),
        }


def two_way_nli(nli: NliModel, pairs: Sequence[tuple[str, str]]) -> list[list[float]]:
    """Relations from entailment and contradiction in both directions, which cannot say negation or cover."""
    forward = nli.classify([(f"{first}.", f"{second}.") for first, second in pairs])
    backward = nli.classify([(f"{second}.", f"{first}.") for first, second in pairs])
    answers = []
    for there, back in zip(forward, backward, strict=True):
        f, b = there["entailment"], back["entailment"]
        exclusion = there.get("contradiction", 0) * back.get("contradiction", 0)
        answers.append([f * b, f * (1 - b), (1 - f) * b, 0, exclusion, 0, (1 - f) * (1 - b) - exclusion])
    return answers


def f1_by_relation(gold: Sequence[Relation], predicted: Sequence[Relation]) -> dict[Relation, float]:
    hits = [truth for truth, guess in zip(gold, predicted, strict=True) if truth == guess]
    return {r: 2 * hits.count(r) / max(gold.count(r) + predicted.count(r), 1) for r in Relation}


def _scores(pairs: list[PhrasePair], answers: list[list[float]]) -> dict[str, Any]:
    """`answers` holds those for `pairs`, then those for Table 1."""
    predicted = [Relation(int(index)) for index in np.argmax(answers, axis=1)]
    gold, examples = [pair.relation for pair in pairs], predicted[len(pairs) :]
    f1 = f1_by_relation(gold, predicted[: len(pairs)])
    public = [i for i, relation in enumerate(gold) if relation in _WITHIN_NLI]
    public_f1 = f1_by_relation([gold[i] for i in public], [predicted[i] for i in public])
    return {
        "macro_f1": fmean(f1.values()),
        "macro_f1_of_five": fmean(public_f1[relation] for relation in _WITHIN_NLI),
        "f1": {relation.name.lower(): score for relation, score in f1.items()},
        "table_1_correct": sum(pair.relation == guess for pair, guess in zip(TABLE_1, examples, strict=True)),
        "table_1": [f"{a} {guess.symbol} {b}" for (a, b, _), guess in zip(TABLE_1, examples, strict=True)],
    }
