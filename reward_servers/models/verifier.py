"""The verifier role. A step that can be read as logic is decided exactly, and any other by an NLI model."""

from collections.abc import Sequence

from entailment.errors import require
from entailment.inference import Inference
from entailment.sentences import plain
from modeling.fingerprint import fingerprint
from reward_servers.logic.deduction import Decision, Outcome, decide
from reward_servers.models.entailment import EntailmentModel
from reward_servers.roles import Question

RULES_VERSION = 3
"""Raise it when a change to the exact reading changes answers, so that unlike replicas do not mix."""


class StepVerifier:
    """Premises are respelled, sorted and freed of repeats, so that none of those can change an answer."""

    def __init__(self, model: EntailmentModel) -> None:
        self.model = model
        self.fingerprint = fingerprint([], model.fingerprint, RULES_VERSION)

    def __call__(self, questions: Sequence[Question]) -> list[list[float]]:
        require(all(len(one) > 1 for one in questions), "A step needs at least one premise.")
        spelled = [list(map(plain, question)) for question in questions]
        steps = [Inference(tuple(sorted(set(premises))), conclusion) for *premises, conclusion in spelled]
        decisions = {step: decide(*step) for step in dict.fromkeys(steps)}
        loose = [step for step, decision in decisions.items() if decision.outcome is Outcome.OPEN]
        learned = dict(zip(loose, self.model(loose), strict=True))
        answers = []
        for step, (*premises, _) in zip(steps, spelled, strict=True):
            valid, contradicted, *idle = learned.get(step) or _certain(decisions[step], len(step.premises))
            answers.append([valid, contradicted, *(idle[step.premises.index(one)] for one in premises)])
        return answers


def _certain(decision: Decision, premises: int) -> list[float]:
    proved = decision.outcome is Outcome.PROVED
    idle = (proved and number not in decision.used for number in range(premises))
    return list(map(float, (proved, decision.outcome is Outcome.REFUTED, *idle)))
