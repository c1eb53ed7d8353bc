"""A step's verdict with its reasons: how its sentences read as logic, and its edits in natural logic."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from entailment.inference import Inference
from entailment.sentences import plain
from reward_servers.licensed_logic import LicensedProof, prove_steps
from reward_servers.logic.deduction import Decision, Outcome, decide
from reward_servers.roles import Models
from verifier.step import StepVerdict, judge_steps


@dataclass(frozen=True)
class TracedStep:
    step: Inference
    verdict: str
    p_valid: float
    decided_by: str
    """`logic`, `model`, or for one premise `natural logic`."""
    idle: tuple[int, ...]
    decision: Decision
    edits: LicensedProof

    def to_dict(self) -> dict[str, Any]:
        exact = self.decided_by == "logic"
        return {
            "premise": self.step.premises[self.edits.start],
            "premises": list(self.step.premises),
            "conclusion": self.step.conclusion,
            **asdict(self.edits.proof),
            "verdict": self.verdict,
            "p_valid": self.p_valid,
            "decided_by": self.decided_by,
            "idle": list(self.idle),
            "readings": list(self.decision.readings) if exact else [],
            "reason": self.decision.reason if exact else None,
        }


def traced(models: Models, steps: Sequence[Inference]) -> list[TracedStep]:
    several = [step for step in steps if len(step.premises) > 1]
    verdicts = dict(zip(several, judge_steps(models, several), strict=True))
    return [
        _joined(step, verdicts.get(step), edits)
        for step, edits in zip(steps, prove_steps(models, steps), strict=True)
    ]


def _joined(step: Inference, verdict: StepVerdict | None, edits: LicensedProof) -> TracedStep:
    """With one premise, natural logic knows how words relate and where they may be edited, as no NLI model
    does. It gives way only where logic is sure of another verdict."""
    decision = decide([plain(premise) for premise in step.premises], plain(step.conclusion))
    if verdict:
        source = "model" if decision.outcome is Outcome.OPEN else "logic"
        return TracedStep(step, verdict.name, verdict.p_valid, source, verdict.idle, decision, edits)
    proof = edits.proof
    if (certain := _certain(step, decision.outcome, proof.verdict)) != proof.verdict:
        return TracedStep(step, certain, float(certain == "valid"), "logic", (), decision, edits)
    return TracedStep(step, proof.verdict, proof.p_valid, "natural logic", (), decision, edits)


def _certain(step: Inference, outcome: Outcome, verdict: str) -> str:
    if outcome is Outcome.FALLACY and verdict == "valid":
        return "unknown"
    # Among rules, "a dog barks" speaks of every dog. On its own it may speak of one.
    if plain(step.premises[0]).startswith(("a ", "an ")):
        return verdict
    return {Outcome.PROVED: "valid", Outcome.REFUTED: "invalid"}.get(outcome, verdict)
