"""The stages of `treeward fit verifier`: a first fit, rounds of hardening, and calibration."""

import json
import shutil
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import batched
from pathlib import Path
from random import Random

import torch

from actors.config import RolloutConfig
from actors.rollout import GREEDY_BATCH, greedy
from configs.schema import Config
from entailment.generated.problems import generate_problem
from entailment.inference import Inference
from entailment.problem import Problem
from entailment.sentences import plain
from entailment.state import State
from entailment.textfile import write_whole
from entailment.tree import Step, Tree
from modeling.hardware import Hardware
from modeling.manifest import model_folder
from policy.storage import load_for_inference
from reward_servers.models.entailment import EntailmentModel
from treeward.console import note, progress
from treeward.training.stages import supervise
from verifier.training.attempts import checked_steps, labelled_steps, posed
from verifier.training.example import Example
from verifier.training.objective import VerifierFit, calibrate, mistakes
from verifier.training.sources import Sources

HELD_OUT = 12
"""One problem and one written step in so many are kept back for the calibration."""
CALIBRATION_SHARE, MISTAKES_SHARE, POOL = 0.025, 0.25, 4
"""Of `verifier.samples`; of a round's examples; and how many examples are searched for each mistake."""
SAMPLES_FOR_A_PROBLEM = 40
"""In a round, the policy attempts one generated problem for so many examples."""
ROUND_RATE = 0.4
"""Of the first fit's rates."""

type Solve = Callable[[Sequence[State]], list[Tree]]


def fit_verifier(
    config: Config,
    train: Sequence[Problem],
    written: Sequence[Inference],
    wrong: Sequence[Inference],
    run: Path,
    model: Path,
) -> None:
    """`written` are further valid steps, and `wrong` invalid ones."""
    if model.exists():
        note(f"The verifier in {model} has already finished.")
        return
    torch.manual_seed(config.seed)
    settings, training, solve = config.verifier, config.verifier_training, _solver(config)
    hardware = Hardware.choose(config.policy.device, config.policy.precision)
    verifier = EntailmentModel.untrained(settings.base, hardware, settings.lora_rank)
    if settings.folder:
        verifier.restore(model_folder(settings.folder, "verifier.folder", "verifier"))
    (problems, spare_problems), (steps, spare_steps) = _split(train), _split(written)
    kept = {problem.id for problem in problems}
    attempts = [
        example
        for problem, tree in _attempts(train, solve, config.seed, run / "checkpoints" / "attempts.json")
        if problem.id in kept
        for example in labelled_steps(problem, tree)
    ]
    sources = Sources(problems, steps, [*attempts, *(Example(step, 0.0) for step in wrong)])

    for number in range(settings.rounds + 1):
        if not (result := run / "checkpoints" / f"round-{number}").exists():
            stage, rates, draw = "verifier", training, partial(sources.draw, settings.samples)
            if number:
                hard = _mistakes(
                    verifier, sources, solve, settings.round_samples, Random(f"{config.seed} {number}")
                )
                stage, draw = (
                    f"verifier_round_{number}",
                    partial(_with_fresh, hard, sources, settings.round_samples),
                )
                rates = replace(
                    training,
                    epochs=1,
                    rate=ROUND_RATE * training.rate,
                    head_rate=ROUND_RATE * training.head_rate,
                )
            objective = VerifierFit(verifier, draw)
            supervise(stage, objective, rates, config.seed + number, run, partial(verifier.export, result))
        verifier.restore(result)  # as it was stored, so that a resumed run goes on from the same weights

    held_out = Sources(spare_problems or problems, spare_steps, (), "dev")
    calibrate(verifier, held_out.draw(1 + int(CALIBRATION_SHARE * settings.samples), Random(config.seed)))
    verifier.export(model)
    shutil.rmtree(run / "checkpoints")


def _split[Item](items: Sequence[Item]) -> tuple[list[Item], list[Item]]:
    return [one for n, one in enumerate(items, 1) if n % HELD_OUT], list(items[HELD_OUT - 1 :: HELD_OUT])


def _solver(config: Config) -> Solve:
    folder = model_folder(config.model, "model", "policy")
    policy = cache(partial(load_for_inference, folder, config.policy.device, config.policy.precision))

    def solve(starts: Sequence[State]) -> list[Tree]:
        trees: list[Tree] = []
        with progress("Attempts") as advance:
            for batch in batched(starts, GREEDY_BATCH):  # noqa: B911 - Python 3.12 has no `strict`
                trees += greedy(policy(), batch, RolloutConfig())
                advance(len(trees), len(starts), "")
        return trees

    return solve


def _attempts(train: Sequence[Problem], solve: Solve, seed: int, stored: Path) -> list[tuple[Problem, Tree]]:
    """The policy's trees. They take minutes, so a resumed run reads them back."""
    rng = Random(seed)
    problems = [variant for problem in train for variant in posed(problem, rng)]
    if not stored.exists():
        stored.parent.mkdir(exist_ok=True)
        trees = solve([problem.start for problem in problems])
        write_whole(
            stored, json.dumps([[(one.premises, one.conclusion) for one in tree.steps] for tree in trees])
        )
    return [
        (problem, Tree(problem.facts, tuple(Step(tuple(premises), text) for premises, text in steps)))
        for problem, steps in zip(problems, json.loads(stored.read_text(encoding="utf-8")), strict=True)
    ]


def _mistakes(
    verifier: EntailmentModel, sources: Sources, solve: Solve, samples: int, rng: Random
) -> list[Example]:
    """Among fresh generated steps, and those that the policy takes on generated problems."""
    problems = [
        generate_problem(rng.getrandbits(30), depth=rng.randint(1, 4), distractors=4, answer=answer)
        for answer in rng.choices(("supported", "unknown"), k=1 + samples // SAMPLES_FOR_A_PROBLEM)
    ]
    trees = solve([State(plain(one.hypothesis), tuple(map(plain, one.facts)), False) for one in problems])
    taken = [
        example
        for problem, tree in zip(problems, trees, strict=True)
        for example in checked_steps(problem, tree)
    ]
    wanted = 1 + int(MISTAKES_SHARE * samples)
    return mistakes(verifier, [*taken, *sources.of("generated", POOL * wanted, rng)], wanted)


def _with_fresh(hard: list[Example], sources: Sources, samples: int, rng: Random) -> list[Example]:
    """Mistakes alone would teach the model to doubt whatever looks right."""
    return [*hard, *sources.draw(max(0, samples - len(hard)), rng)]
