"""The reward models, on the questions that real proofs raise, against plain batched calls."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

import torch
from transformers import AutoModel

from benchmarks.baselines.replay import Tokens, inputs
from benchmarks.bench import Bench
from benchmarks.comparison import Comparison, seconds
from entailment.generated.steps import generate_steps
from entailment.inference import Inference, inferences_of
from modeling.batching import by_token_budget
from modeling.pretrained import load_pretrained
from reward_servers.models.loading import LocalModels, load_model
from reward_servers.models.monotonicity import sentence_words
from reward_servers.natural_logic import prove
from reward_servers.roles import Question, Role

BUDGETS = (384, 1024, 4096)
"""The plain calls are timed with the best of these batch sizes, in tokens."""


class Recording(LocalModels):
    asked: dict[Role, list[Question]]

    def ask(self, role: Role, questions: Sequence[Question]) -> list[Any]:
        self.asked[role] += questions
        return super().ask(role, questions)


def reward(bench: Bench) -> Iterator[Comparison]:
    """Each gold conclusion is proved from its longest premise, and back."""
    trees = [problem.gold for problem in bench.problems(1, bench.steps // 4)]
    pairs = [
        (max((t.sentences[p] for p in s.premises), key=len), s.conclusion) for t in trees for s in t.steps
    ]
    models = Recording(bench.config.models)
    models.asked = defaultdict(list)
    prove(models, [*pairs, *((second, first) for first, second in pairs)])
    for role in (Role.CHUNKER, Role.RELATION, Role.MONOTONICITY):
        ours: Any = load_model(role, bench.config.models)
        questions = models.asked[role]
        name = bench.config.models.chunker if role is Role.CHUNKER else ours.base
        plain = load_pretrained(AutoModel, name, dtype=bench.hardware.dtype).to(bench.hardware.device)
        rows = _rows(role, ours, questions)
        rows = rows[:: 8 if role is Role.CHUNKER else 1]  # Each costs the same, so a sample will do.
        _read(plain, rows[:8], BUDGETS[0])
        best = min(seconds(_read, plain, rows, budget) for budget in BUDGETS)
        theirs = len(rows) / best if role is Role.CHUNKER else len(questions) / best
        ours(questions[:8])
        yield Comparison(
            "reward", None, "batched", "questions/s", len(questions) / seconds(ours, questions), theirs, role
        )


def verifier(bench: Bench) -> Iterator[Comparison]:
    """Gold steps, few of which read as logic, and generated ones, of which most do."""
    ours: Any = load_model(Role.VERIFIER, bench.config.models)
    plain = load_pretrained(AutoModel, ours.model.base, dtype=bench.hardware.dtype).to(bench.hardware.device)
    gold = [step for problem in bench.problems(1, bench.steps) for step in inferences_of(problem.gold)]
    generated = [Inference(*step[:2]) for step in generate_steps(len(gold), Random(0), "dev")]
    for part, steps in (("everyday steps", gold), ("formal steps", generated)):
        rows = [ours.model.encode(step).ids for step in steps[2:]]
        questions = [(*step.premises, step.conclusion) for step in steps]
        _read(plain, rows[:8], BUDGETS[0])
        theirs = min(seconds(_read, plain, rows, budget) for budget in BUDGETS)
        ours(questions[:2])
        rates = len(rows) / seconds(ours, questions[2:]), len(rows) / theirs
        yield Comparison("verifier", None, "batched", "steps/s", *rates, part)


def _rows(role: Role, ours: Any, questions: Sequence[Question]) -> list[Tokens]:
    """What the same model has to read, with repeats removed."""
    if role is Role.CHUNKER:  # in one pass, as ours, and without the output layer: `generate` would be slower
        return [[*ours.chat.prompt, *ours.copy(sentence.split()).ids] for (sentence,) in questions]
    if role is Role.RELATION:
        return ours.encode(list(dict.fromkeys(order for pair in questions for order in (pair, pair[::-1]))))
    sentences = dict.fromkeys(sentence_words(" ".join(question)) for question in questions)
    return [ids for ids, _ in ours.encode(list(sentences))]


@torch.inference_mode()
def _read(model: Any, rows: Sequence[Tokens], budget: int) -> None:
    for indices in by_token_budget(list(map(len, rows)), budget):
        model(**inputs([rows[index] for index in indices], model))
