"""The verdict on someone else's reasoning, in each form that it can be shown in."""

from dataclasses import dataclass
from typing import Any

from entailment.notation import WrittenStep
from treeward.console import printable
from treeward.proving.explanation import conflict_lines, described_steps, fault_of
from verifier.step import StepVerdict


@dataclass(frozen=True, repr=False)
class Verification:
    hypothesis: str
    facts: dict[str, str]
    steps: tuple[WrittenStep, ...]
    verdicts: tuple[StepVerdict, ...]
    id: str = "1"
    conflict: tuple[str, ...] = ()
    """The names of facts that deny what the steps rest on or conclude."""

    @property
    def first_bad(self) -> int | None:
        """An index into `steps`."""
        return next((number for number, verdict in enumerate(self.verdicts) if not verdict.holds), None)

    @property
    def supported(self) -> bool:
        return self.first_bad is None and not self.conflict

    def to_dict(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "hypothesis": self.hypothesis,
            "supported": self.supported,
            "first_bad": self.first_bad,
            "conflict": list(self.conflict),
            "steps": described_steps(self.steps, self.verdicts),
            "facts": self.facts,
        }

    def __repr__(self) -> str:
        texts, lines = self.facts | {step.name: step.text for step in self.steps}, []
        for number, (step, verdict) in enumerate(zip(self.steps, self.verdicts, strict=True), 1):
            if not step.premises:
                lines.append(f"{number:>2}.     {printable(step.text)}  [a remark, not judged]")
                continue
            mark = "ok " if verdict.holds else "BAD"
            lines.append(f"{number:>2}. {mark} {printable(step.text)}  [{verdict.p_valid:.2f}]")
            lines += [f"          from {printable(texts[name])}" for name in step.premises]
        if (bad := self.first_bad) is not None:
            fault = fault_of(self.steps[bad], self.verdicts[bad], texts)
            return "\n".join([*lines, f"not supported: the first bad step is {bad + 1}. {fault}"])
        if self.conflict:
            return "\n".join(
                [
                    *lines,
                    "not supported: each step holds, but the facts deny it.",
                    *conflict_lines(self.conflict, self.facts),
                ]
            )
        return "\n".join([*lines, "supported"])
