"""Many episodes advanced together, one step at a time."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import torch

from actors.config import RolloutConfig
from actors.episode import LogProbabilities, Transition
from entailment.state import Action, State
from entailment.tree import Tree
from policy.model import Policy, Proposal
from policy.t5.text import deduction_prompt
from policy.t5.writer import Written

NOTHING = Written("", (), ())
GREEDY_BATCH = 96
"""bf16 rounding depends on the batch, so the problems alone decide it, and not the number of actors."""

StopRule = Callable[[Sequence[tuple[str, str]]], Sequence[bool]]
"""Whether each (conclusion, hypothesis) says the same, which makes its step the final one."""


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
                if ends and states[n].allows(final := Action(actions[n].premises, final=True)):
                    actions[n] = final
        for n, state in states.items():
            (candidates, logps), own = zip(*proposals[n].candidates, strict=True), written.get(n, NOTHING)
            behaviour = LogProbabilities(logps, own.logps)
            paths[n].append(
                Transition(state, candidates, choices[n], own.tokens, proposals[n].value, behaviour)
            )
            states[n] = state.after(actions[n], own.text)
        if done := [n for n, state in states.items() if state.done]:
            yield [Finished(n, states.pop(n).tree, paths[n]) for n in done]


def greedy(policy: Policy, starts: Sequence[State], config: RolloutConfig) -> list[Tree]:
    """The trees that come of the likeliest action and words at every step."""
    trees = []
    for first in range(0, len(starts), GREEDY_BATCH):
        waves = roll_out(policy, starts[first : first + GREEDY_BATCH], config, None)
        trees += [one.tree for one in sorted(one for finished in waves for one in finished)]
    return trees


def _choose(proposal: Proposal, temperature: float, rng: torch.Generator | None) -> int:
    """NLDR's Eq. 2."""
    if rng is None:
        return 0
    logits = torch.tensor([candidate.logp for candidate in proposal.candidates]) / temperature
    return int(torch.multinomial(logits.softmax(0), 1, generator=rng))
