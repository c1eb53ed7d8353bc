"""The warm start's probabilities for sampled steps. Actors add them, as the learner is the bottleneck."""

from collections.abc import Sequence
from dataclasses import replace

import torch

from actors.episode import LogProbabilities, Transition
from modeling.batching import grouped, groups_by_token_budget
from policy.model import STEP_TOKENS, Policy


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

    groups = grouped(transitions, lambda t: reference.group(t.state))
    known: dict[Transition, Transition] = {}
    for batch in groups_by_token_budget(
        groups, lambda t: reference.group_tokens(t.state), reference.token_budget, STEP_TOKENS
    ):
        known.update(zip(batch, annotate(batch), strict=True))
    return [known[transition] for transition in transitions]
