"""How a run's trees are scored: against the gold ones if every row has one, and else by the verifier."""

from collections.abc import Sequence
from statistics import fmean

from entailment import official
from entailment.config import ScoringConfig
from entailment.dataset import Split
from entailment.metrics import Result
from entailment.notation import read_proof, tree_of
from entailment.official import Prediction
from entailment.outline import outline
from entailment.validity import Validity
from modeling.manifest import model_folder
from reward_servers.model_config import ModelsConfig
from reward_servers.models.loading import LocalModels
from treeward.commands.score import load_similarity
from treeward.reports.cases import MAX_CASES, Case, JudgedCase, Rounds, cases_of
from treeward.reports.metric_tables import Heading
from verifier.tree import JudgedTree, judge_trees, supported


class Scorer:
    def __init__(self, config: ScoringConfig, device: str = "auto") -> None:
        self._similarity = load_similarity(config, device)
        folder = model_folder(config.verifier, "scoring.verifier", "verifier")
        self._verifier = LocalModels(ModelsConfig(verifier=str(folder), device=device))

    def heading(self, split: Split) -> Heading:
        return Heading.of(split, self._similarity.name)

    def __call__(self, predictions: Sequence[Prediction], split: Split) -> Sequence[Result]:
        if split.has_trees:
            return official.score(predictions, split, self._similarity)
        judged, answered = (
            self._judged(predictions, split),
            all(row.answer is not None for row in split.given),
        )
        return [
            Validity(
                float(holds),
                fmean(step.holds for step in one.steps),
                len(one.steps),
                float(holds == row.answer) if answered else None,
            )
            for one, holds, row in zip(judged, supported(self._verifier, judged), split.given, strict=True)
        ]

    def cases(
        self,
        predictions: Sequence[Prediction],
        split: Split,
        results: Sequence[Result],
        traces: Sequence[Rounds] = (),
    ) -> Sequence[Case | JudgedCase]:
        if split.has_trees:
            return cases_of(split, predictions, results, traces)  # type: ignore[arg-type]
        cases, split, predictions = [], split.head(MAX_CASES), predictions[:MAX_CASES]
        judged = self._judged(predictions, split)
        for number, holds in enumerate(supported(self._verifier, judged)):
            row, (proof, facts) = split.given[number], predictions[number]
            steps = read_proof(proof, facts or row.facts)
            marks = {
                step.name: ("right" if verdict.holds else "wrong", _remark(verdict.p_valid, verdict.idle))
                for step, verdict in zip(steps, judged[number].steps, strict=True)
            }
            tree = outline(row.hypothesis, facts or row.facts, steps)
            cases.append(JudgedCase(row.id, tree, marks, traces[number] if traces else (), holds))
        return cases

    def _judged(self, predictions: Sequence[Prediction], split: Split) -> list[JudgedTree]:
        trees = [
            tree_of(read_proof(proof, facts or row.facts), facts or row.facts, row.hypothesis)
            for (proof, facts), row in zip(predictions, split.given, strict=True)
        ]
        judged = judge_trees(self._verifier, trees)
        if split.task != 1:
            return judged
        # Every fact must be used, so some may be idle wherever they stand.
        return [one._replace(steps=tuple(step._replace(idle=()) for step in one.steps)) for one in judged]


def _remark(p_valid: float, idle: Sequence[int]) -> str:
    return f"{p_valid:.2f}" + (", with a premise that it does not need" if idle else "")
