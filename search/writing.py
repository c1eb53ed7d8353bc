"""The sentences that moves produce, written by the policy's T5."""

from collections.abc import Sequence
from dataclasses import replace

from entailment.state import Action
from policy.model import Policy
from policy.t5.text import Prompt, abduction_prompt, deduction_prompt
from search.branch import Branch, Kind, Move


class ConclusionWriter:
    """Writes greedily and in batches. Each set of premises is written for once, however it was reached."""

    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self._written: dict[Prompt, str] = {(): ""}

    def __call__(self, moves: Sequence[tuple[Branch, Move]]) -> list[str]:
        """A finish needs no sentence, and gets an empty one."""
        prompts = [_prompt(branch, move) for branch, move in moves]
        keys = [tuple(sorted(prompt)) for prompt in prompts]
        new = {key: prompt for key, prompt in zip(keys, prompts, strict=True) if key not in self._written}
        self._written.update(
            zip(new, (one.text for one in self._policy.write(list(new.values()))), strict=True)
        )
        return [self._written[key] for key in keys]


def _prompt(branch: Branch, move: Move) -> Prompt:
    if move.kind is Kind.ABDUCE:
        return abduction_prompt(branch.target, [branch.state.sentences[move.premises[0]]])
    if move.kind is Kind.DEDUCE:
        return deduction_prompt(replace(branch.state, hypothesis=branch.target), Action(move.premises, False))
    return ()
