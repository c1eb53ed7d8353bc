"""A step's verdict, from the verifier role's answer."""

from collections.abc import Sequence
from typing import NamedTuple

from entailment.inference import Inference
from reward_servers.roles import Models, Role

THRESHOLD = 0.5
SEARCH_THRESHOLD = 0.92
"""For a step that a search has found. It tries many, and so comes upon those that pass by chance."""


class StepVerdict(NamedTuple):
    p_valid: float
    """Exactly 1 or 0 where the step could be read as logic."""
    p_contradicted: float = 0.0
    idle: tuple[int, ...] = ()
    """The positions of premises without which the conclusion follows all the same."""
    threshold: float = THRESHOLD

    @property
    def follows(self) -> bool:
        return self.p_valid >= self.threshold

    @property
    def holds(self) -> bool:
        """Whether the step may stand in a proof: the conclusion follows, and every premise is needed."""
        return self.follows and not self.idle

    @property
    def name(self) -> str:
        """As in natural logic, `invalid` means that the premises deny the conclusion."""
        return "valid" if self.follows else "invalid" if self.p_contradicted >= THRESHOLD else "unknown"


def judge_steps(
    models: Models, steps: Sequence[Inference], threshold: float = THRESHOLD
) -> list[StepVerdict]:
    """A premise that looks idle counts as such only if the step still follows without it."""
    verdicts = dict(zip(steps, _first_answers(models, steps, threshold), strict=True))
    doubted = [step for step, verdict in verdicts.items() if verdict.idle]
    shorter = [without(step, verdicts[step].idle) for step in doubted]
    for step, verdict in zip(doubted, _first_answers(models, shorter, threshold), strict=True):
        if not verdict.follows:
            verdicts[step] = verdicts[step]._replace(idle=())
    return [verdicts[step] for step in steps]


def without(step: Inference, positions: Sequence[int]) -> Inference:
    return step._replace(premises=tuple(one for n, one in enumerate(step.premises) if n not in positions))


def _first_answers(models: Models, steps: Sequence[Inference], threshold: float) -> list[StepVerdict]:
    verdicts = []
    for valid, contradicted, *idling in models.ask(
        Role.VERIFIER, [(*one.premises, one.conclusion) for one in steps]
    ):
        idle = tuple(number for number, p in enumerate(idling) if p >= THRESHOLD)
        matters = valid >= threshold and len(idle) < len(idling)
        verdicts.append(StepVerdict(valid, contradicted, idle if matters else (), threshold))
    return verdicts
