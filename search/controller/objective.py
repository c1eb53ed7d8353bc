"""The controller's samples and losses (SPEH, Eqs. 3 to 14 and appendix A)."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import torch
import torch.nn.functional as F
from torch import Tensor

from entailment.state import State
from modeling.batching import map_in_batches
from modeling.objective import Loss
from policy.t5.network import MASKED
from search.branch import Branch, Move
from search.controller.config import ControllerConfig
from search.controller.model import Controller, Scores, place
from search.controller.paths import GoldState

PASS_TOKENS = 1536
"""The states of a batch differ much in length, so they are encoded in groups of about this size."""


@dataclass(frozen=True)
class LabelledState:
    view: State
    achievable: bool
    moves: dict[Move, float]
    """The gold moves and their distances, as in `GoldState.right`, but in the view's own numbering."""
    needed: tuple[bool, ...]
    """Whether each of the view's facts is a gold leaf. It is empty where there are no distractors."""


RankedStates = tuple[LabelledState, ...]
"""A gold state, and then the states that it must outrank."""


def ranking_loss(better: Tensor, worse: Tensor, margin: float) -> Tensor:
    """The paper's φ."""
    return (worse - better + margin).clamp(min=0)


def step_loss(logp: Tensor, right: Tensor, distance: Tensor, margin: float) -> Tensor:
    """Eq. 5 for one state, from its legal moves [M], which of them are gold [G] and their distances [G].

    A distance of NaN takes no part in Eq. 4. The likelihood of the gold moves stands for METGEN's BCE term.
    """
    gold, others = logp[right].exp(), logp.index_fill(0, right, MASKED)
    original = ranking_loss(gold[:, None], others[others > MASKED / 2].exp(), margin)
    flexible = ranking_loss(gold[:, None], gold, margin)[distance[:, None] < distance]
    return sum((term.mean() for term in (original, flexible) if term.numel()), -logp[right].logsumexp(0))


@dataclass(frozen=True)
class ControllerFit:
    model: Controller
    config: ControllerConfig
    paths: Sequence[Sequence[GoldState]]

    def samples(self, rng: Random) -> list[RankedStates]:
        return [self._ranked_states(path, time, rng) for path in self.paths for time in range(len(path))]

    def tokens(self, sample: RankedStates) -> int:
        return sum(self.model.reader.length(labelled.view) for labelled in sample)

    def loss(self, samples: Sequence[RankedStates]) -> Loss:
        views = [labelled.view for ranked in samples for labelled in ranked]
        rows = map_in_batches(self._scores, views, list(map(self.model.reader.length, views)), PASS_TOKENS)
        zero = torch.zeros((), device=self.model.hardware.device)
        sums = dict.fromkeys(("step_loss", "state_loss", "achievability_loss", "fact_loss"), zero)
        first = 0
        for ranked in samples:
            for index, labelled in enumerate(ranked):
                for name, term in self._terms(labelled, rows[first + index], rows[first] if index else None):
                    sums[name] = sums[name] + term
            first += len(ranked)
        return Loss(sum(sums.values(), zero), {name: term.item() for name, term in sums.items()})

    def _scores(self, views: list[State]) -> list[Scores]:
        return [Scores(*row) for row in zip(*self.model(views), strict=True)]

    def _terms(self, labelled: LabelledState, own: Scores, better: Scores | None) -> list[tuple[str, Tensor]]:
        margin, new = self.config.margin, own.state.new_tensor
        terms = [
            (
                "achievability_loss",
                F.binary_cross_entropy_with_logits(own.achievability, new(labelled.achievable)),
            )
        ]
        if better:
            terms.append(("state_loss", ranking_loss(better.state.sigmoid(), own.state.sigmoid(), margin)))
        if labelled.needed:
            logits = own.facts[: len(labelled.needed)]
            total = F.binary_cross_entropy_with_logits(logits, new(labelled.needed), reduction="sum")
            terms.append(("fact_loss", total / len(logits) ** 0.5))
        count = len(own.facts)
        columns = [(i * count + j) * 2 + finishes for i, j, finishes in map(place, labelled.moves)]
        right = torch.tensor(columns, dtype=torch.long, device=own.moves.device)
        distance = new([d if len(move.premises) == 2 else torch.nan for move, d in labelled.moves.items()])
        logp = own.moves.flatten()
        if (legal := logp[right] > MASKED / 2).any():
            terms.append(("step_loss", step_loss(logp, right[legal], distance[legal], margin)))
        return terms

    def _ranked_states(self, path: Sequence[GoldState], time: int, rng: Random) -> RankedStates:
        """Eq. 11, with each of Table 4's rates as the chance that its pair is kept."""

        def wrong_at(depth: int) -> list[LabelledState]:
            turns = path[depth - 1].wrong if depth > 0 else []
            return [_labelled(rng.choice(turns), None, rng)] if turns else []

        before = path[time - 1] if time else None
        gold = before.abduced if before and before.abduced and rng.random() < 0.5 else path[time]
        earlier = [_labelled(before.branch, before, rng)] if before else []
        rivals = (wrong_at(time), earlier, wrong_at(time - 1), wrong_at(time + 1))
        kept = [own for own, rate in zip(rivals, self.config.pair_rates, strict=True) if rng.random() < rate]
        return (_labelled(gold.branch, gold, rng), *(labelled for own in kept for labelled in own))


def _labelled(branch: Branch, gold_state: GoldState | None, rng: Random) -> LabelledState:
    order = sorted(branch.shown, key=lambda number: (number >= len(branch.state.facts), rng.random()))
    view = branch.view(order)
    if gold_state is None:
        return LabelledState(view, False, {}, ())
    moves = {
        Move(tuple(sorted(map(order.index, move.premises))), move.kind): distance
        for move, distance in gold_state.right.items()
        if set(move.premises) <= set(order)
    }
    narrows = not (view.exhaustive or view.done)
    return LabelledState(
        view, True, moves, tuple(fact in gold_state.leaves for fact in view.facts) if narrows else ()
    )
