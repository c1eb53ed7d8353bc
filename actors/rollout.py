"""Many episodes advanced together, one step at a time."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch

from actors.config import RolloutConfig
from actors.episode import LogProbabilities, Transition
from actors.stopping import StopRule
from entailment.errors import require
from entailment.state import Action, State
from entailment.tree import Tree
from policy.model import Policy, Proposal
from policy.t5.text import deduction_prompt
from policy.t5.writer import Written

NOTHING = Written("", (), ())
GREEDY_BATCH = 96
"""Problems that are decoded together. bf16 rounding depends on the batch, so a fixed size keeps the trees the
same for any number of actors."""


class Finished(NamedTuple):
    number: int
    tree: Tree
    transitions: list[Transition]


def roll_out(
    policy: Policy,
    starts: Sequence[State],
    config: RolloutConfig,
    rng: torch.Generator | None,
    stop: StopRule | None = None,
) -> Iterator[list[Finished]]:
    """After each step, the episodes that it ended. Samples with `rng`, and is greedy without one."""
    require(
        stop or config.stop_similarity is None, "This config has a stop rule: pass `stop_rule(config, ...)`."
    )
    states = dict(enumerate(starts))
    paths: list[list[Transition]] = [[] for _ in starts]
    while states:
        proposals = dict(zip(states, policy.propose(list(states.values()), config.top_k), strict=True))
        choices = {n: _choose(proposal, config.temperature, rng) for n, proposal in proposals.items()}
        actions = {n: proposals[n].candidates[choice].action for n, choice in choices.items()}
        prompts = {
            n: deduction_prompt(states[n], action) for n, action in actions.items() if not action.final
        }
        texts = policy.write(list(prompts.values()), config.conclusion_temperature, rng)
        written = dict(zip(prompts, texts, strict=True))
        if stop:
            reached = stop([(own.text, states[n].hypothesis) for n, own in written.items()])
            for n, ends in zip(written, reached, strict=True):
                if ends:  # As in the paper, this holds even in Task 1 while facts are still unused.
                    actions[n] = Action(actions[n].premises, final=True)
        for n, state in states.items():
            (candidates, logps), own = zip(*proposals[n].candidates, strict=True), written.get(n, NOTHING)
            behaviour = LogProbabilities(logps, own.logps)
            paths[n].append(
                Transition(state, candidates, choices[n], own.tokens, proposals[n].value, behaviour)
            )
            states[n] = state.after(actions[n], own.text)
        if done := [n for n, state in states.items() if state.done]:
            yield [Finished(n, states.pop(n).tree, paths[n]) for n in done]


def greedy(
    policy: Policy, starts: Sequence[State], config: RolloutConfig, stop: StopRule | None = None
) -> list[Tree]:
    """The trees that come of the likeliest action and words at every step."""
    trees = []
    for first in range(0, len(starts), GREEDY_BATCH):
        waves = roll_out(policy, starts[first : first + GREEDY_BATCH], config, None, stop)
        trees += [one.tree for one in sorted(one for finished in waves for one in finished)]
    return trees


def _choose(proposal: Proposal, temperature: float, rng: torch.Generator | None) -> int:
    """The index of a candidate: sampled as in NLDR's Eq. 2, or without `rng` the likeliest."""
    if rng is None:
        return 0
    logits = torch.tensor([candidate.logp for candidate in proposal.candidates]) / temperature
    return int(torch.multinomial(logits.softmax(0), 1, generator=rng))
