"""A labelled step. Labels come from rules and from gold trees, so they are model-labelled."""

from typing import NamedTuple

from entailment.inference import Inference


class Example(NamedTuple):
    inference: Inference
    valid: float
    """The probability that the premises give the conclusion. It is soft where the rule is unsure."""
    contradicted: bool | None = None
    """For a step that is not valid, whether the premises deny the conclusion, if that is known."""
    idle: tuple[str, ...] | None = None
    """For a valid step, the premises that it does not need, if that is known."""
