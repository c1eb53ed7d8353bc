"""The metrics of EntailmentBank's official scorer, with all its oddities.

That scorer reads a proof twice, by different rules, and never rejects one. Published figures depend on
this, so it is reproduced here. `notation.read_proof` is the reader that says what is wrong with a proof.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from entailment.dataset import Split
from entailment.metrics import Metrics, Score
from entailment.notation import ROOT, write_proof
from entailment.rows import Row
from entailment.similarity import Similarity

NO_MATCH, NULL = "NO_MATCH", "NULL"


class Prediction(NamedTuple):
    proof: str
    facts: Mapping[str, str] | None = None
    """In Task 3, the sentences of the predictor's own retrieval, in place of the data set's."""


def score(predictions: Sequence[Prediction], split: Split, similarity: Similarity) -> list[Metrics]:
    """Each prediction's metrics. Of two rows with one id, the last stands for both, as it does officially."""
    by_id = {given.id: (given, gold) for given, gold in zip(split.given, split.gold, strict=True)}
    comparisons = [
        compare(prediction, *by_id[row.id], by_text=split.task == 3)
        for prediction, row in zip(predictions, split.given, strict=True)
    ]
    pairs = sorted({pair for comparison in comparisons for pair in comparison.conclusions})
    passed = {pair for pair, passes in zip(pairs, similarity.passes(pairs), strict=True) if passes}
    return [comparison.metrics(passed) for comparison in comparisons]


def written_steps(proof: str) -> Iterator[tuple[list[str], str]]:
    """Premises and conclusion names as the second, stricter pass reads them: spaces count."""
    for premises, name, _ in _pieces(proof, "; "):
        yield premises.split(" & " if " & " in premises else ", "), name


@dataclass
class _Reading:
    """What the first pass finds. Task 3 compares sentences; Tasks 1 and 2 compare their names."""

    steps: list[tuple[str, ...]]
    leaves: list[tuple[str, set[str]]]
    texts: dict[str, str]

    @property
    def all_leaves(self) -> set[str]:
        return set().union(*(leaves for _, leaves in self.leaves))


@dataclass
class Comparison:
    leaves: Score
    steps: Score
    conclusions: list[tuple[str, str]]
    predicted: int
    gold: int
    right: list[bool]
    """Whether each written step is a gold one."""

    def metrics(self, passed: set[tuple[str, str]]) -> Metrics:
        hits = [pair for pair in self.conclusions if pair in passed]
        precision, recall = len(hits) / max(1, self.predicted), len({gold for _, gold in hits}) / self.gold
        return Metrics.of(self.leaves, self.steps, Score.of(precision, recall))


def compare(prediction: Prediction, given: Row, gold_row: Row, by_text: bool) -> Comparison:
    facts = given.facts if prediction.facts is None else prediction.facts
    ours = _read(prediction.proof, given.hypothesis, facts if by_text else None)
    gold = _read(write_proof(gold_row.proof), gold_row.hypothesis, gold_row.facts if by_text else None)
    aligned, conclusions = {}, {}
    for name, leaves in ours.leaves:
        aligned[name] = _closest(leaves, gold)
        conclusions[ours.texts[name]] = gold.texts.get(aligned[name], "")

    texts = {**facts, **ours.texts, ROOT: gold_row.hypothesis, **gold_row.conclusions, NO_MATCH: NULL}

    def rename(name: str) -> str:
        name = name.strip() if by_text else name
        name = aligned.get(name, name)
        return texts.get(name, NULL) if by_text else name

    steps = [(*sorted(map(rename, names)), rename(name)) for names, name in written_steps(prediction.proof)]
    return Comparison(
        leaves=_overlap(list(ours.all_leaves), list(gold.all_leaves)),
        steps=_overlap(steps, gold.steps),
        conclusions=[(text, gold_text) for text, gold_text in conclusions.items() if gold_text],
        predicted=len(ours.texts),
        gold=len(gold.texts),
        right=[step in gold.steps for step in steps],
    )


def _pieces(proof: str, separator: str) -> Iterator[tuple[str, str, str]]:
    proof = proof.strip().removesuffix(";")
    for piece in proof.split("[STEP] " if "[STEP]" in proof else separator):
        step, *texts = piece.strip().split(":")
        if len(sides := step.split(" -> ")) == 2:
            yield sides[0], sides[1], texts[0].strip() if len(texts) == 1 else ""


def _read(proof: str, hypothesis: str, facts: Mapping[str, str] | None) -> _Reading:
    reading = _Reading([], [], {})
    below: dict[str, set[str]] = {}

    def identify(name: str) -> str:
        return name if facts is None else reading.texts.get(name, facts.get(name, NULL))

    for joined, written, text in _pieces(proof, ";"):
        name = written if facts is None else written.strip()
        text = hypothesis if name == ROOT else text
        premises = [premise.strip() for premise in joined.split("&" if "&" in joined else ",")]
        below[name] = set().union(*({identify(p)} if "sent" in p else below.get(p, ()) for p in premises))
        reading.steps.append((*sorted(map(identify, premises)), name if facts is None else text))
        reading.leaves.append((name, below[name]))
        reading.texts[name] = _normalised(text) if facts is None else text
    return reading


def _normalised(text: str) -> str:
    return text.replace("  ", " ").replace(".", "").replace("( ", "").replace(" )", "").lower().strip()


def _closest(leaves: set[str], gold: _Reading) -> str:
    """The first gold conclusion whose leaves have the highest Jaccard similarity."""
    name, theirs = max(gold.leaves, key=lambda node: len(leaves & node[1]) / len(leaves | node[1]))
    return name if leaves & theirs else NO_MATCH


def _overlap(ours: Sequence[object], gold: Sequence[object]) -> Score:
    shared = len(set(ours) & set(gold))
    return Score.of(shared / max(1, len(ours)), shared / len(gold))
