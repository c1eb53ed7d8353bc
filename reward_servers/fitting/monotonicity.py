"""`treeward fit monotonicity`: the objective, and its score against the untrained NLI model."""

from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import torch
from torch.nn.functional import cross_entropy

from entailment.errors import require
from modeling.hardware import Hardware
from modeling.objective import Loss
from reward_servers.fitting.config import MonotonicityFitConfig
from reward_servers.fitting.grammar import Grammar, Marked
from reward_servers.fitting.help_contexts import lost_its_operator, read_help_contexts
from reward_servers.fitting.sources import locate
from reward_servers.fitting.wordnet import WordNet
from reward_servers.logic.relations import Polarity
from reward_servers.models.monotonicity import MonotonicityModel
from reward_servers.models.nli import NliModel
from reward_servers.roles import Question

HELP_SHARE = 0.05
SMOOTHING = 0.01


class MonotonicityFit:
    """HELP-Contexts has few operators and no non-monotone context, so most samples come from a grammar."""

    def __init__(self, config: MonotonicityFitConfig, seed: int) -> None:
        self._config = config
        self._help = read_help_contexts(locate("help_contexts", config.data))
        require(all(self._help.values()), "HELP-Contexts is too small to give a train, dev and test part.")
        self._grammar = Grammar(WordNet(locate("wordnet", config.data)))
        torch.manual_seed(seed)
        hardware = Hardware.choose(config.device, config.precision)
        self.model = MonotonicityModel.untrained(config.base, hardware, config.lora_rank)

    def samples(self, rng: Random) -> list[Marked]:
        public = rng.choices(self._help["train"], k=round(HELP_SHARE * self._config.samples))
        return public + self._generated(self._config.samples - len(public), rng)

    def tokens(self, sample: Marked) -> int:
        return len(self.model.encode([sample.words])[0][0])

    def loss(self, samples: Sequence[Marked]) -> Loss:
        """Each sentence counts once, however many of its words have a label."""
        logits = torch.cat(self.model.logits([sample.words for sample in samples]))
        labels, weights = [], []
        for _, polarities in samples:
            labelled = len(polarities) - polarities.count(None)
            labels += [polarity or Polarity.UP for polarity in polarities]
            weights += [0.0 if polarity is None else 1 / labelled for polarity in polarities]
        label, weight = torch.tensor(labels, device=logits.device), logits.new_tensor(weights)
        total = cross_entropy(logits, label, reduction="none", label_smoothing=SMOOTHING) @ weight
        return Loss(
            total, {"loss": total.item(), "accuracy": weight[logits.argmax(-1) == label].sum().item()}
        )

    def export(self, folder: Path) -> None:
        self.model.export(folder)

    def evaluate(self) -> dict[str, Any]:
        split, rng = self._config.split, Random(self._config.split)
        nli = NliModel(self._config.base, self.model.hardware)
        sets = {
            "help_contexts": self._help[split],
            "help_contexts_intact": [
                context for context in self._help[split] if not lost_its_operator(context)
            ],
            "generated": self._generated(self._config.held_out, rng),
        }
        result: dict[str, Any] = {"split": split}
        for name, sentences in sets.items():
            questions, gold = zip(*(_one_slot(sentence, rng) for sentence in sentences), strict=True)
            result[name] = {
                "contexts": len(gold),
                "trained": float(np.mean(np.argmax(self.model(questions), axis=1) == gold)),
                "untrained": float(np.mean(np.equal(_probe(nli, questions), gold))),
            }
        return result

    def _generated(self, count: int, rng: Random) -> list[Marked]:
        return [self._grammar.sample("SENTENCE", rng) for _ in range(count)]


def _one_slot(sentence: Marked, rng: Random) -> tuple[Question, Polarity]:
    words, polarities = sentence
    place, polarity = rng.choice(
        [(i, polarity) for i, polarity in enumerate(polarities) if polarity is not None]
    )
    return (" ".join(words[:place]), words[place], " ".join(words[place + 1 :])), polarity


def _probe(nli: NliModel, contexts: Sequence[Question]) -> list[Polarity]:
    """Upward if NLI finds dog to animal likelier in the slot than animal to dog."""
    pairs = [(f"{before} dog {after}.", f"{before} animal {after}.") for before, _, after in contexts]
    widening, narrowing = nli(pairs), nli([pair[::-1] for pair in pairs])
    return [
        Polarity.UP if up >= down else Polarity.DOWN for up, down in zip(widening, narrowing, strict=True)
    ]
