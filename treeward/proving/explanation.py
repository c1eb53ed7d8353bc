"""A hypothesis's tree with its verdict, in each form that it can be shown in."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from entailment.notation import WrittenStep, write_proof
from entailment.outline import Node, outline
from treeward.console import printable


@dataclass(frozen=True, repr=False)
class Explanation:
    hypothesis: str
    facts: dict[str, str]
    """By name, as in `sent1`, and in the user's own words."""
    steps: tuple[WrittenStep, ...]
    step_confidences: tuple[float, ...]
    confidence: float
    supported: bool
    id: str = "1"
    contradicted_by: str | None = None
    """The name of a fact that denies the hypothesis in its own words."""

    @property
    def proof(self) -> str:
        """In EntailmentBank's notation. It is the best tree found, supported or not."""
        return write_proof(self.steps)

    @property
    def tree(self) -> Node:
        return outline(self.hypothesis, self.facts, self.steps)

    @property
    def weakest(self) -> int:
        return self.step_confidences.index(min(self.step_confidences))

    @property
    def marks(self) -> dict[str, tuple[str, str]]:
        """For a page: each step's confidence, and which is to blame."""
        marks = {
            step.name: ("", f"{p:.2f}") for step, p in zip(self.steps, self.step_confidences, strict=True)
        }
        weakest = self.steps[self.weakest].name
        return (
            marks
            if self.supported
            else marks | {weakest: ("wrong", f"{marks[weakest][1]}, the weakest step")}
        )

    def to_dict(self) -> dict[str, Any]:
        steps = [
            {"premises": list(premises), "name": name, "conclusion": text, "confidence": confidence}
            for (premises, name, text), confidence in zip(self.steps, self.step_confidences, strict=True)
        ]
        verdict = {"confidence": self.confidence, "supported": self.supported}
        return {
            "id": self.id,
            "hypothesis": self.hypothesis,
            "proof": self.proof,
            **verdict,
            "contradicted_by": self.contradicted_by,
            "steps": steps,
            "facts": self.facts,
        }

    def to_dot(self) -> str:
        """For Graphviz."""
        lines = [f"digraph {{ rankdir=BT; label={_quoted(self.verdict)}; node [shape=box];"]
        used = dict.fromkeys(premise for step in self.steps for premise in step.premises)
        lines += [f"  {name} [label={_quoted(self.facts[name])}];" for name in used if name in self.facts]
        for number, (premises, name, text) in enumerate(self.steps):
            colour = "red" if number == self.weakest and not self.supported else "black"
            label = _quoted(f"{text}  [{self.step_confidences[number]:.2f}]")
            lines.append(f"  {name} [label={label}, style=rounded, color={colour}];")
            lines += [f"  {premise} -> {name};" for premise in premises]
        return "\n".join([*lines, "}"])

    def to_html(self) -> str:
        """A whole page."""
        return page_of([self])

    @property
    def verdict(self) -> str:
        if self.contradicted_by:
            return f'not supported (contradicted by "{printable(self.facts[self.contradicted_by])}")'
        return f"{'supported' if self.supported else 'not supported'} (confidence {self.confidence:.2f})"

    def __repr__(self) -> str:
        lines = [*self._drawn(self.tree), self.verdict]
        if not self.supported:
            texts = self.facts | {step.name: step.text for step in self.steps}
            premises, _, conclusion = self.steps[self.weakest]
            lines = [
                f"{self.verdict}: {printable(self.hypothesis)}",
                "",
                "The best tree found, which is no proof:",
                *lines[:-1],
            ]
            lines += ["", "Its weakest step:", *(f"  {printable(texts[name])}" for name in premises)]
            lines.append(f"  so {printable(conclusion)}  [{self.step_confidences[self.weakest]:.2f}]")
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


def page_of(explanations: Sequence[Explanation]) -> str:
    from treeward.reports.page import rendered

    return rendered("proofs.html", name=explanations[0].hypothesis, explanations=explanations)


def _quoted(text: str) -> str:
    """Graphviz reads backslashes and HTML entities inside a label."""
    lines = textwrap.wrap(printable(text), 48)
    escaped = (line.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for line in lines)
    return '"' + "\\n".join(escaped) + '"'
