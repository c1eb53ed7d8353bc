"""Learning from gold trees: which premises to take, and what to conclude from them."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

import torch
from torch import Tensor, nn

from entailment.demonstrations import Demonstration, demonstrate
from entailment.problem import Problem
from modeling.batching import send
from modeling.objective import Loss
from policy.lexical.precedents import Precedents
from policy.model import SCORER_KEY, STEP_TOKENS, Policy
from policy.t5.text import Prompt, abduction_prompt, deduction_prompt


@dataclass(frozen=True)
class GoldStep:
    demonstration: Demonstration
    sentences: tuple[tuple[Prompt, str], ...]
    """What to write for this step: its conclusion unless it is final, and sometimes a missing premise."""


@dataclass(frozen=True)
class WarmStart:
    model: Policy
    problems: Sequence[Problem]
    abduction: float = 0.0
    thinning: float = 0.0
    own_tokens = STEP_TOKENS

    def samples(self, rng: Random) -> list[GoldStep]:
        return [self._gold_step(shown, rng) for shown in _demonstrations(self.problems, self.thinning, rng)]

    def skipped(self) -> int:
        """How many gold steps the rules exclude from teaching, counted for one order of the steps."""
        taught = sum(bool(gold_step.demonstration.actions) for gold_step in self.samples(Random(0)))
        return sum(len(problem.gold.steps) for problem in self.problems) - taught

    def unwritable(self) -> int:
        """How many gold conclusions have a word that the policy may not write, and so are not taught."""
        steps = replace(self, abduction=0.0, thinning=0.0).samples(Random(0))
        return sum(not self.model.writer.target(*pair) for step in steps for pair in step.sentences)

    def tokens(self, sample: GoldStep) -> int:
        return self.model.group_tokens(sample.demonstration.state)

    def group(self, sample: GoldStep) -> Hashable:
        return self.model.group(sample.demonstration.state)

    def loss(self, samples: Sequence[GoldStep]) -> Loss:
        pairs = [pair for sample in samples for pair in sample.sentences]
        targets = [self.model.writer.target(*pair) for pair in pairs]
        with self.model.t5.linears.kept():
            selection = _selection_loss(self.model, [sample.demonstration for sample in samples])
            logps = self.model.token_logps([prompt for prompt, _ in pairs], targets)
        lengths = send([len(target) or 1 for target in targets], logps.device)[:, None]
        writing = -(logps / lengths).sum()
        return Loss(selection + writing, {"selection_loss": selection, "writing_loss": writing})

    def _gold_step(self, shown: Demonstration, rng: Random) -> GoldStep:
        sentences = (
            [] if shown.taken.final else [(deduction_prompt(shown.state, shown.taken), shown.conclusion)]
        )
        if rng.random() < self.abduction:
            premises = [shown.state.sentences[premise] for premise in shown.taken.premises]
            missing = premises.pop(rng.randrange(len(premises)))
            sentences.append((abduction_prompt(shown.conclusion, premises), missing))
        return GoldStep(shown, tuple(sentences))


class ScorerFit:
    """Trains the overlap scorer alone, since beside a T5 that knows the trees by heart it learns little."""

    def __init__(self, policy: Policy, problems: Sequence[Problem], thinning: float) -> None:
        policy.remember((policy.precedents or Precedents({})).extended(problems))
        policy.trust = 0.0
        assert policy.overlap_scorer
        self.model = nn.ModuleDict({SCORER_KEY: policy.overlap_scorer})
        self._policy, self._problems, self._thinning = policy, problems, thinning

    def samples(self, rng: Random) -> list[Demonstration]:
        return list(_demonstrations(self._problems, self._thinning, rng))

    def tokens(self, sample: Demonstration) -> int:
        return len(sample.state.sentences)

    def loss(self, samples: Sequence[Demonstration]) -> Loss:
        selection = _selection_loss(self._policy, samples)
        return Loss(selection, {"selection_loss": selection})


def _demonstrations(problems: Sequence[Problem], thinning: float, rng: Random) -> Iterator[Demonstration]:
    with_trees = [problem for problem in problems if problem.has_tree]
    for problem in [p.thinned(rng) if thinning and rng.random() < thinning else p for p in with_trees]:
        yield from demonstrate(problem, rng)


def _selection_loss(policy: Policy, demonstrations: Sequence[Demonstration]) -> Tensor:
    """Any available gold step is right, so their probabilities are summed."""
    if not (shown := [one for one in demonstrations if one.actions]):
        return torch.zeros((), device=policy.hardware.device)
    logp, _ = policy.assess([one.state for one in shown], [one.actions for one in shown])
    return -logp.logsumexp(1).sum()
