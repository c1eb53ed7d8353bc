"""Each problem's predicted tree beside its gold one, for the report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from entailment.dataset import Split
from entailment.metrics import Metrics
from entailment.notation import ROOT, WrittenStep, read_proof
from entailment.official import Prediction, compare
from entailment.outline import Node, outline
from entailment.tree import wording
from search.trace import Fate

MAX_CASES = 1000
KINDS = ("all correct", "missing facts", "extra facts", "wrong steps", "wrong words", "rolled back")
VERDICTS = ("supported", "not supported")

Marks = dict[str, tuple[str, str]]
"""For a sentence's name: `right` or `wrong`, and a remark."""
Rounds = Sequence[Sequence[Mapping[str, Any]]]


@dataclass(frozen=True)
class Case:
    id: str
    predicted: Node
    gold: Node
    predicted_marks: Marks
    gold_marks: Marks
    conclusions: list[tuple[str, str]]
    """Each predicted conclusion, with the gold one that the scorer aligns it with, if their words differ."""
    rounds: Rounds
    metrics: Metrics

    @property
    def rollbacks(self) -> int:
        return _rollbacks(self.rounds)

    @property
    def kinds(self) -> list[str]:
        """A tree with the wrong facts has wrong steps too, so only the first cause counts."""
        own, unused = (
            self.metrics,
            any(remark == "not in the gold tree" for _, remark in self.predicted_marks.values()),
        )
        found = (
            own.overall.all_correct,
            self.gold_marks,
            unused,
            not (self.gold_marks or unused or own.steps.all_correct),
            own.steps.all_correct and not own.intermediates.all_correct,
            self.rollbacks,
        )
        return [kind for kind, applies in zip(KINDS, found, strict=True) if applies]


@dataclass(frozen=True)
class JudgedCase:
    """A tree without a gold one, marked by the verifier."""

    id: str
    predicted: Node
    predicted_marks: Marks
    rounds: Rounds
    supported: bool
    conclusions = ()

    @property
    def rollbacks(self) -> int:
        return _rollbacks(self.rounds)

    @property
    def kinds(self) -> list[str]:
        return [VERDICTS[not self.supported], *(KINDS[-1:] if self.rollbacks else ())]


def cases_of(
    split: Split, predictions: Sequence[Prediction], metrics: Sequence[Metrics], traces: Sequence[Rounds] = ()
) -> list[Case]:
    """The predictions must be well-formed proofs, as Treeward's own are."""
    cases = []
    for number, prediction in enumerate(predictions[:MAX_CASES]):
        given, gold = split.given[number], split.gold[number]
        facts = prediction.facts or given.facts
        steps, comparison = (
            read_proof(prediction.proof, facts),
            compare(prediction, given, gold, split.task == 3),
        )
        ours, theirs = _leaves(steps, facts), _leaves(gold.proof, gold.facts)
        marks = {
            step.name: ("right", "") if right else ("wrong", "wrong step")
            for step, right in zip(steps, comparison.right, strict=True)
        }
        marks |= {
            name: ("wrong", "not in the gold tree") for name in ours if ours[name] not in theirs.values()
        }
        missed = {name: ("wrong", "missed") for name in theirs if theirs[name] not in ours.values()}
        written = {wording(step.text) for step in steps if step.name != ROOT}
        conclusions = [(a, b) for a, b in comparison.conclusions if wording(a) in written - {wording(b)}]
        trees = outline(given.hypothesis, facts, steps), outline(gold.hypothesis, gold.facts, gold.proof)
        rounds = traces[number] if traces else ()
        cases.append(Case(given.id, *trees, marks, missed, conclusions, rounds, metrics[number]))
    return cases


def _rollbacks(rounds: Rounds) -> int:
    return sum(entry["fate"] == Fate.ROLLED_BACK for entries in rounds for entry in entries)


def _leaves(steps: Sequence[WrittenStep], facts: Mapping[str, str]) -> dict[str, str]:
    return {name: wording(facts[name]) for step in steps for name in step.premises if name in facts}
