"""A hypothesis's tree with its verdict, in each form that it can be shown in."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from entailment.notation import WrittenStep, write_proof
from entailment.outline import Node, outline
from treeward.console import printable
from verifier.step import THRESHOLD, StepVerdict


class Answer(StrEnum):
    SUPPORTED = "supported"
    REFUTED = "refuted"
    UNKNOWN = "unknown"
    CONTRADICTORY = "contradictory"


@dataclass(frozen=True, repr=False)
class Explanation:
    hypothesis: str
    facts: dict[str, str]
    """By name, as in `sent1`, and in the user's own words."""
    steps: tuple[WrittenStep, ...]
    """The last concludes the hypothesis or, if that is refuted, its denial."""
    verdicts: tuple[StepVerdict, ...]
    answer: Answer
    id: str = "1"
    contradicted_by: str | None = None
    """The name of a fact that denies the hypothesis in its own words."""
    conflict: tuple[str, ...] = ()
    """The names of facts that cannot all be true."""
    choices: tuple[Explanation, ...] = ()
    """One for each choice, if there were choices. This is then the best of them."""
    choice: int | None = None

    @property
    def supported(self) -> bool:
        return self.answer is Answer.SUPPORTED

    @property
    def step_confidences(self) -> tuple[float, ...]:
        return tuple(verdict.p_valid for verdict in self.verdicts)

    @property
    def confidence(self) -> float:
        """In the hypothesis: that of the weakest step, or none if the facts speak against it."""
        return min(self.step_confidences) if self.answer in (Answer.SUPPORTED, Answer.UNKNOWN) else 0.0

    @property
    def proof(self) -> str:
        """In EntailmentBank's notation. It is the best tree found, supported or not."""
        return write_proof(self.steps)

    @property
    def tree(self) -> Node:
        return outline(self.steps[-1].text, self.facts, self.steps)

    @property
    def first_bad(self) -> int | None:
        """An index into `steps`."""
        return next((number for number, verdict in enumerate(self.verdicts) if not verdict.holds), None)

    @property
    def marks(self) -> dict[str, tuple[str, str]]:
        """For a page: each step's confidence, and which are refused."""
        return {
            step.name: ("", f"{one.p_valid:.2f}") if one.holds else ("wrong", f"{one.p_valid:.2f}, refused")
            for step, one in zip(self.steps, self.verdicts, strict=True)
        }

    def to_dict(self) -> dict[str, Any]:
        described = {
            "id": self.id,
            "hypothesis": self.hypothesis,
            "answer": self.answer.value,
            "proof": self.proof,
            "confidence": self.confidence,
            "supported": self.supported,
            "contradicted_by": self.contradicted_by,
            "conflict": list(self.conflict),
            "steps": described_steps(self.steps, self.verdicts),
            "facts": self.facts,
        }
        if self.choices:
            answers = [one.answer.value for one in self.choices]
            described |= {
                "choice": self.choice,
                "choices": [one.hypothesis for one in self.choices],
                "answers": answers,
            }
        return described

    def to_dot(self) -> str:
        """For Graphviz."""
        lines = [f"digraph {{ rankdir=BT; label={_quoted(self.verdict)}; node [shape=box];"]
        used = dict.fromkeys(premise for step in self.steps for premise in step.premises)
        lines += [f"  {name} [label={_quoted(self.facts[name])}];" for name in used if name in self.facts]
        for number, (premises, name, text) in enumerate(self.steps):
            colour = "black" if self.verdicts[number].holds else "red"
            label = _quoted(f"{text}  [{self.step_confidences[number]:.2f}]")
            lines.append(f"  {name} [label={label}, style=rounded, color={colour}];")
            lines += [f"  {premise} -> {name};" for premise in premises]
        return "\n".join([*lines, "}"])

    def to_html(self) -> str:
        """A whole page."""
        return page_of([self])

    @property
    def verdict(self) -> str:
        if self.answer is Answer.SUPPORTED:
            return f"supported (confidence {self.confidence:.2f})"
        if self.contradicted_by:
            fact = printable(self.facts[self.contradicted_by])
            return f'not supported: {self.answer} (contradicted by "{fact}")'
        return f"not supported: {self.answer}"

    @property
    def remark(self) -> str:
        """What the tree is, where it is no proof of the hypothesis."""
        return {
            Answer.SUPPORTED: "",
            Answer.REFUTED: "The facts give its denial:",
            Answer.UNKNOWN: "The best tree found, which is no proof:",
            Answer.CONTRADICTORY: "The facts contradict each other, so this tree proves nothing:",
        }[self.answer]

    def __repr__(self) -> str:
        lines = [
            f"{'*' if n == self.choice else ' '} {one.answer:<13} {printable(one.hypothesis)}"
            for n, one in enumerate(self.choices)
        ]
        lines += [""] if lines else []
        if self.supported:
            return "\n".join([*lines, *self._drawn(self.tree), self.verdict])
        lines += [f"{self.verdict}: {printable(self.hypothesis)}", "", self.remark, *self._drawn(self.tree)]
        if self.conflict:
            lines += ["", *conflict_lines(self.conflict, self.facts)]
        elif (bad := self.first_bad) is not None:
            texts, step = self.facts | {step.name: step.text for step in self.steps}, self.steps[bad]
            lines += ["", "Its first bad step:", *(f"  {printable(texts[name])}" for name in step.premises)]
            lines += [
                f"  so {printable(step.text)}  [{self.step_confidences[bad]:.2f}]",
                fault_of(step, self.verdicts[bad], texts),
            ]
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        from treeward.reports.page import rendered

        return rendered("explanations.html", explanations=[self])

    def _drawn(self, node: Node) -> Iterator[str]:
        yield printable(node.text) + (
            "" if node.step is None else f"  [{self.step_confidences[node.step]:.2f}]"
        )
        for premise in node.premises:
            head, *rest = self._drawn(premise)
            branch, stem = ("└── ", "    ") if premise is node.premises[-1] else ("├── ", "│   ")
            yield branch + head
            yield from (stem + line for line in rest)


def described_steps(steps: Sequence[WrittenStep], verdicts: Sequence[StepVerdict]) -> list[dict[str, Any]]:
    return [
        {
            "premises": list(premises),
            "name": name,
            "conclusion": text,
            "confidence": verdict.p_valid,
            "valid": verdict.holds,
            "idle": [premises[position] for position in verdict.idle],
        }
        for (premises, name, text), verdict in zip(steps, verdicts, strict=True)
    ]


def fault_of(step: WrittenStep, verdict: StepVerdict, texts: Mapping[str, str]) -> str:
    if verdict.idle:
        idle = " or ".join(f'"{printable(texts[step.premises[position]])}"' for position in verdict.idle)
        return f"It does not need {idle}"
    if verdict.p_valid >= THRESHOLD:
        return "It is too doubtful for a proof."
    return f"Its premises {'contradict' if verdict.name == 'invalid' else 'do not give'} its conclusion."


def conflict_lines(names: Sequence[str], facts: Mapping[str, str]) -> list[str]:
    return ["The facts at odds:", *(f"  {printable(facts[name])}" for name in names)]


def page_of(explanations: Sequence[Explanation]) -> str:
    from treeward.reports.page import rendered

    return rendered("proofs.html", name=explanations[0].hypothesis, explanations=explanations)


def _quoted(text: str) -> str:
    """Graphviz reads backslashes and HTML entities inside a label."""
    lines = textwrap.wrap(printable(text), 48)
    escaped = (line.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for line in lines)
    return '"' + "\\n".join(escaped) + '"'
