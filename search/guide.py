"""The controller and the policy as the beam search's guide."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
import torch.nn.functional as F

from entailment.errors import require
from entailment.state import State
from modeling.batching import map_in_batches
from policy.model import Policy
from policy.t5.network import MASKED
from search.beam import Proposal, Verdict
from search.branch import Branch, Move
from search.controller.model import Controller, move_at
from search.writing import ConclusionWriter


class Reading(NamedTuple):
    facts: np.ndarray
    moves: np.ndarray
    verdict: Verdict


class ControllerGuide:
    """Pairs and abductions from the step heads. States that the controller sees as equal are read once."""

    def __init__(self, policy: Policy, controller: Controller, proposals: int) -> None:
        self.write = ConclusionWriter(policy)
        self._policy, self._controller, self._proposals = policy, controller, proposals
        self._readings: dict[State, Reading] = {}

    def narrowed(self, starts: Sequence[State], limit: int) -> list[State]:
        """Each start with the `limit` facts that the fact head rates highest, unless all must be used."""
        require(
            self._controller.shape.knows_distractors or all(start.exhaustive for start in starts),
            "This controller was fitted on Task 1 and has never seen a distractor. Fit one with data.task=2.",
        )
        branches, narrowed = list(map(Branch, starts)), []
        for branch, reading in zip(branches, self._read(branches), strict=True):
            state, best = branch.state, np.argsort(-reading.facts, kind="stable")
            places = best if state.exhaustive else best[:limit]
            kept = sorted(branch.shown[place] for place in places)
            narrowed.append(State(state.hypothesis, tuple(state.facts[n] for n in kept), state.exhaustive))
        return narrowed

    def propose(self, branches: Sequence[Branch]) -> list[list[Proposal]]:
        return [
            self._best_moves(branch, own.moves)
            for branch, own in zip(branches, self._read(branches), strict=True)
        ]

    def judge(self, branches: Sequence[Branch]) -> list[Verdict]:
        return [reading.verdict for reading in self._read(branches)]

    def _best_moves(self, branch: Branch, logp: np.ndarray) -> list[Proposal]:
        proposals = []
        # One more is taken for each sentence, since the beam may refuse that many abductions.
        for column in np.argsort(-logp, axis=None, kind="stable")[: self._proposals + len(logp)]:
            if logp.flat[column] > MASKED / 2:
                places, kind = move_at(*map(int, np.unravel_index(column, logp.shape)))
                move = Move(tuple(sorted(branch.shown[place] for place in places)), kind)
                proposals.append(Proposal(move, float(logp.flat[column])))
        return proposals

    def _read(self, branches: Sequence[Branch]) -> list[Reading]:
        views = [branch.view(branch.shown) for branch in branches]
        new = [view for view in dict.fromkeys(views) if view not in self._readings]
        lengths = [self._controller.reader.length(view) for view in new]
        readings = map_in_batches(self._encode, new, lengths, self._controller.token_budget)
        self._readings.update(zip(new, readings, strict=True))
        return [self._readings[view] for view in views]

    @torch.inference_mode()
    def _encode(self, views: list[State]) -> list[Reading]:
        scores = self._controller(views)
        verdicts = map(Verdict, scores.achievability.sigmoid().tolist(), F.logsigmoid(scores.state).tolist())
        return [
            Reading(facts[:count], moves[:count, :count], verdict)
            for count, facts, moves, verdict in zip(
                (len(view.sentences) for view in views),
                scores.facts.cpu().numpy(),
                scores.moves.cpu().numpy(),
                verdicts,
                strict=True,
            )
        ]


class PolicyGuide(ControllerGuide):
    """Steps of any size from the policy, in place of the step heads' pairs."""

    def propose(self, branches: Sequence[Branch]) -> list[list[Proposal]]:
        proposed = self._policy.propose([branch.state for branch in branches], self._proposals)
        return [[Proposal(Move.of(action), logp) for action, logp in own.candidates] for own in proposed]
