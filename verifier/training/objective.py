"""The loss of the verifier's model, its calibration, and the search for its mistakes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np
import torch
import torch.nn.functional as F
from scipy.optimize import minimize

from modeling.batching import map_in_batches
from modeling.objective import Loss
from reward_servers.models.entailment import EntailmentModel
from verifier.training.example import Example

SIDE_WEIGHT = 0.3
"""Of the losses for contradiction and for idle premises, beside that for validity."""
SMOOTHING = 0.01
PRIOR_ODDS = 3
"""That a step is valid, before it is read. People's steps mostly are, loose as they may look."""


@dataclass(frozen=True)
class VerifierFit:
    model: EntailmentModel
    draw: Callable[[Random], list[Example]]

    def samples(self, rng: Random) -> list[Example]:
        return self.draw(rng)

    def tokens(self, sample: Example) -> int:
        return len(self.model.encode(sample.inference).ids)

    def loss(self, samples: Sequence[Example]) -> Loss:
        logits = self.model.logits([self.model.encode(sample.inference) for sample in samples])
        valid = logits.valid.new_tensor([sample.valid for sample in samples])
        contradicted = [torch.nan if one.contradicted is None else one.contradicted for one in samples]
        idle = [
            [torch.nan if one.idle is None else premise in one.idle for premise in one.inference.premises]
            + [torch.nan] * (logits.idle.shape[1] - len(one.inference.premises))
            for one in samples
        ]
        terms = {
            "validity_loss": _where_known(logits.valid, valid.clamp(SMOOTHING, 1 - SMOOTHING)),
            "contradiction_loss": SIDE_WEIGHT
            * _where_known(logits.contradicted, valid.new_tensor(contradicted)),
            "idle_loss": SIDE_WEIGHT * _where_known(logits.idle, valid.new_tensor(idle)),
        }
        right = ((logits.valid > 0) == (valid > 0.5)).sum().item()
        total = torch.stack(list(terms.values())).sum()
        return Loss(total, {name: term.item() for name, term in terms.items()} | {"accuracy": right})


@torch.no_grad()
def validity_logits(model: EntailmentModel, examples: Sequence[Example]) -> list[float]:
    rows = [model.encode(example.inference) for example in examples]
    lengths = [len(row.ids) for row in rows]
    return map_in_batches(lambda batch: model.logits(batch).valid.tolist(), rows, lengths, model.token_budget)


def mistakes(model: EntailmentModel, examples: Sequence[Example], count: int) -> list[Example]:
    """The examples whose labels the model finds least likely."""
    logits = validity_logits(model, examples)
    margins = [logit if one.valid > 0.5 else -logit for logit, one in zip(logits, examples, strict=True)]
    return [examples[number] for number in np.argsort(margins, kind="stable")[:count].tolist()]


@torch.no_grad()
def calibrate(model: EntailmentModel, held_out: Sequence[Example]) -> None:
    """Platt scaling, on examples of which half are valid, and then a shift to the prior."""
    logits, labels = np.array(validity_logits(model, held_out)), np.array([one.valid for one in held_out])

    def loss(calibration: np.ndarray) -> float:
        scaled = logits * np.exp(calibration[0]) + calibration[1]
        return float(np.mean(np.logaddexp(0, scaled) - labels * scaled))

    scale, shift = minimize(loss, np.zeros(2), bounds=[(-3, 3), (-10, 10)]).x
    model.calibration.copy_(torch.tensor([scale, shift + np.log(PRIOR_ODDS)]))


def _where_known(logits: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
    known = ~labels.isnan()
    return F.binary_cross_entropy_with_logits(logits[known], labels[known], reduction="sum")
