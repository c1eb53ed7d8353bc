"""Learning from gold trees: which premises to take, and what to conclude from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import torch

from entailment.demonstrations import Demonstration, demonstrate
from entailment.problem import Problem
from modeling.objective import Loss
from policy.model import Policy
from policy.text import Prompt, abduction_prompt, deduction_prompt, state_prompt


@dataclass(frozen=True)
class Lesson:
    demonstration: Demonstration
    sentences: tuple[tuple[Prompt, str], ...]
    """What to write for this step: its conclusion unless it is final, and sometimes a missing premise."""


@dataclass(frozen=True)
class WarmStart:
    model: Policy
    problems: Sequence[Problem]
    abduction: float = 0.0
    thinning: float = 0.0

    def samples(self, rng: Random) -> list[Lesson]:
        problems = [
            p.thinned(rng) if self.thinning and rng.random() < self.thinning else p for p in self.problems
        ]
        return [self._lesson(shown, rng) for problem in problems for shown in demonstrate(problem, rng)]

    def skipped(self) -> int:
        """Gold steps whose choice is not taught, in one order of the steps."""
        taught = sum(bool(lesson.demonstration.actions) for lesson in self.samples(Random(0)))
        return sum(len(problem.gold.steps) for problem in self.problems) - taught

    def tokens(self, sample: Lesson) -> int:
        return self.model.length(state_prompt(sample.demonstration.state))

    def loss(self, samples: Sequence[Lesson]) -> Loss:
        """Any available gold step is right, so their probabilities are summed."""
        selection = writing = torch.zeros((), device=self.model.hardware.device)
        pairs = [pair for sample in samples for pair in sample.sentences]
        targets = [self.model.writer.target(text) for _, text in pairs]
        with self.model.t5.products.kept():
            if shown := [sample.demonstration for sample in samples if sample.demonstration.actions]:
                logp, _ = self.model.assess([one.state for one in shown], [one.actions for one in shown])
                selection = -logp.logsumexp(1).sum()
            for token_logps in self.model.token_logps([prompt for prompt, _ in pairs], targets):
                writing = writing - token_logps.mean()
        return Loss(selection + writing, {"selection_loss": selection.item(), "writing_loss": writing.item()})

    def _lesson(self, shown: Demonstration, rng: Random) -> Lesson:
        sentences = (
            [] if shown.taken.final else [(deduction_prompt(shown.state, shown.taken), shown.conclusion)]
        )
        if rng.random() < self.abduction:
            premises = [shown.state.sentences[premise] for premise in shown.taken.premises]
            missing = premises.pop(rng.randrange(len(premises)))
            sentences.append((abduction_prompt(shown.conclusion, premises), missing))
        return Lesson(shown, tuple(sentences))
