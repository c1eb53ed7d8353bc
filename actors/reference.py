"""The warm start's probabilities for sampled steps. Actors add them, as the learner is the bottleneck."""

from collections.abc import Sequence
from dataclasses import replace

import torch

from actors.episode import LogProbabilities, Transition
from modeling.batching import map_in_batches
from policy.model import Policy
from policy.t5.text import state_prompt


@torch.no_grad()
def with_reference(
    reference: Policy, transitions: Sequence[Transition], temperature: float
) -> list[Transition]:
    def annotate(batch: list[Transition]) -> list[Transition]:
        logps = reference.assess([t.state for t in batch], [t.candidates for t in batch]).logp.tolist()
        tokens = reference.token_logps([t.prompt for t in batch], [t.tokens for t in batch], temperature)
        return [
            replace(
                t,
                reference=LogProbabilities(tuple(own[: len(t.candidates)]), tuple(written[: len(t.tokens)])),
            )
            for t, own, written in zip(batch, logps, tokens.tolist(), strict=True)
        ]

    lengths = [reference.length(state_prompt(t.state)) for t in transitions]
    return map_in_batches(annotate, transitions, lengths, reference.token_budget)
