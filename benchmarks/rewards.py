"""How well each reward tells a right step from a wrong one, as the area under the ROC curve.

python -m benchmarks.rewards ENTAILMENTBANK MODEL_FOLDER
"""

import argparse
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

from scipy.stats import mannwhitneyu

from actors.config import RolloutConfig
from actors.rewards.base import Attempt, Reward
from actors.rewards.guarded import Guarded
from actors.rewards.nldr import Nldr
from actors.rollout import greedy
from entailment.dataset import read_split
from entailment.problem import Problem
from entailment.tree import Step, Tree
from policy.storage import load_for_inference
from reward_servers.model_config import ModelsConfig
from reward_servers.models.loading import LocalModels
from reward_servers.roles import Models, Question, Role
from treeward.reports.table import Cell, Table

REWARDS: dict[str, Reward] = {
    "guarded": Guarded(),
    "nldr": Nldr("eq5"),
    "fixed": Nldr("fixed"),
    "nli": Nldr("nli"),
    "llm": Nldr("llm"),
    "eq5": Nldr("eq5", signed=False),
    "nli, unsigned": Nldr("nli", signed=False),
    "llm, unsigned": Nldr("llm", signed=False),
}
AUXILIARY = re.compile(r"\b(is|are|will|can)\b")

Case = tuple[Attempt, int]
"""A tree, and the step of it that is judged."""


class Remembering(Models):
    """The rewards ask much the same, so each question is answered once, as a server's cache would have it."""

    def __init__(self, models: Models) -> None:
        self._models = models
        self._answers: dict[tuple[Role, Question], Any] = {}

    def ask(self, role: Role, questions: Sequence[Question]) -> list[Any]:
        new = [question for question in dict.fromkeys(questions) if (role, question) not in self._answers]
        self._answers.update(zip([(role, q) for q in new], self._models.ask(role, new), strict=True))
        return [self._answers[role, question] for question in questions]


def corrupted(problems: Sequence[Problem], rng: Random) -> dict[str, list[Case]]:
    """Each gold tree's first step, and ways to spoil it. The rest of the tree stays as it is."""

    def stranger(problem: Problem) -> str:
        return rng.choice([other for other in problems if other is not problem]).gold.steps[0].conclusion

    def swapped(problem: Problem, step: Step) -> Step:
        words = step.conclusion.split()
        words[words.index(max(words, key=len))] = max(stranger(problem).split(), key=len)
        return Step(step.premises, " ".join(words))

    def distracted(problem: Problem, step: Step) -> Step:
        spare = sorted(set(range(len(problem.facts))) - problem.gold.leaves[-1])
        return Step(tuple(sorted((*step.premises[1:], rng.choice(spare)))), step.conclusion)

    changes: dict[str, Callable[[Problem, Step], Step]] = {
        "gold": lambda _, step: step,
        "Unrelated": lambda problem, step: Step(step.premises, stranger(problem)),
        "Negated": lambda _, step: Step(step.premises, AUXILIARY.sub(r"\1 not", step.conclusion, count=1)),
        "Word swap": swapped,
        "Copy premise": lambda problem, step: Step(step.premises, problem.facts[step.premises[0]]),
        "Copy hypothesis": lambda problem, step: Step(step.premises, problem.hypothesis),
        "Distractor": distracted,
    }
    return {
        name: [
            (Attempt(p, replace(p.gold, steps=(change(p, p.gold.steps[0]), *p.gold.steps[1:]))), 0)
            for p in problems
        ]
        for name, change in changes.items()
    }


def real(problems: Sequence[Problem], trees: Sequence[Tree]) -> tuple[list[Case], list[Case]]:
    """A policy's intermediate steps that have a gold node's leaves, and those that do not."""
    right: list[Case] = []
    wrong: list[Case] = []
    for problem, tree in zip(problems, trees, strict=True):
        for index, leaves in enumerate(tree.leaves[len(tree.facts) : -1]):
            matches = leaves in problem.gold.leaves[len(problem.gold.facts) :]
            (right if matches else wrong).append((Attempt(problem, tree), index))
    return right, wrong


def values(reward: Reward, cases: Sequence[Case], models: Models) -> list[float]:
    rewards = reward([attempt for attempt, _ in cases], models)
    return [own[index].value for own, (_, index) in zip(rewards, cases, strict=True)]


def auc(right: Sequence[float], wrong: Sequence[float]) -> str:
    return f"{mannwhitneyu(right, wrong).statistic / (len(right) * len(wrong)):.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="EntailmentBank, in the official layout")
    parser.add_argument("model", type=Path, help="the policy whose steps are the real ones")
    args = parser.parse_args()

    deep = [p for p in read_split(args.data, 2, "dev").problems if len(p.gold.steps) > 1]
    cases = corrupted([p for p in deep if AUXILIARY.search(p.gold.steps[0].conclusion)], Random(0))
    gold = cases.pop("gold")
    problems = read_split(args.data, 1, "dev").problems
    policy = load_for_inference(args.model, "auto", "auto")
    right, wrong = real(problems, greedy(policy, [problem.start for problem in problems], RolloutConfig()))

    models, rows = Remembering(LocalModels(ModelsConfig())), list[list[Cell]]()
    for name, reward in REWARDS.items():
        good = values(reward, gold, models)
        row = [auc(good, values(reward, spoiled, models)) for spoiled in cases.values()]
        rows.append([name, *row, auc(values(reward, right, models), values(reward, wrong, models))])
    title = f"{len(gold)} gold steps, corrupted; {len(right)} right and {len(wrong)} wrong real steps"
    print(Table(title, ["Reward", *cases, "Real"], rows, []).markdown())


if __name__ == "__main__":
    main()
