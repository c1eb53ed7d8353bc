"""The supervised stages, which `fit` runs alone and `train` runs before PPO. A finished one is skipped."""

import json
import shutil
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

import torch

from configs.schema import Config
from entailment.problem import Problem
from learner.checkpoints import Checkpoints
from learner.config import FitConfig
from learner.interruption import interruption_deferred
from learner.supervised import fit
from modeling.embeddings import Embedder
from modeling.hardware import Hardware
from modeling.manifest import read_manifest
from modeling.memory import release_heap
from modeling.objective import Objective
from policy.storage import create_policy, load_for_inference, load_policy, save_policy
from policy.warm_start import ScorerFit, WarmStart
from retrieval.objective import RetrieverFit
from retrieval.retriever import save_retriever
from reward_servers.fitting.monotonicity import MonotonicityFit
from reward_servers.fitting.relation import RelationFit
from search.controller.objective import ControllerFit
from search.controller.paths import gold_paths, whole_starts
from search.controller.storage import create_controller, save_controller
from treeward.console import note, progress
from treeward.runs.history import History

PATHS_AT_ONCE = 64


def warm_start(
    config: Config, train: Sequence[Problem], later: Sequence[Problem], run: Path, model: Path
) -> None:
    """`later` are the problems that the model will be evaluated on. One that is too long is refused now."""
    if _finished("warm start", model):
        return
    # T5 and the overlap scorer are first trained jointly, and then the scorer alone.
    settings, joint = config.policy, run / "checkpoints" / "joint"
    with_trees = [problem for problem in train if problem.has_tree]
    if len(with_trees) < len(train):
        note(f"{len(with_trees)} of {len(train)} training problems have a gold tree for the warm start.")
    if not with_trees:
        settings = replace(settings, scorer_epochs=0)
        config = replace(config, warm_start=replace(config.warm_start, epochs=0))
    if not joint.exists():
        _fit_jointly(config, train, later, run, joint)
    if not (settings.scorer_epochs and read_manifest(joint, "policy")["overlap"]):
        joint.rename(model)
        return
    release_heap()
    policy = load_policy(joint, Hardware.choose(settings.device, settings.precision))

    def finish() -> None:
        policy.trust = settings.trust
        save_policy(policy, model)

    torch.manual_seed(config.seed)
    objective = ScorerFit(policy, with_trees, settings.thinning)
    training = replace(config.warm_start, epochs=settings.scorer_epochs)
    supervise("overlap_scorer", objective, training, config.seed, run, finish)
    shutil.rmtree(joint)


def _fit_jointly(
    config: Config, train: Sequence[Problem], later: Sequence[Problem], run: Path, model: Path
) -> None:
    torch.manual_seed(config.seed)
    policy = create_policy(config.policy, (s for problem in train for s in problem.gold.sentences))
    for problem in (*train, *later):
        policy.vocabulary.check_fits(problem.start)
    policy.t5.dropout.p = config.policy.dropout
    objective = WarmStart(policy, train, config.policy.abduction, config.policy.thinning)
    if skipped := objective.skipped():
        steps = sum(len(problem.gold.steps) for problem in train)
        note(f"The warm start skips {skipped} of {steps} gold steps, which are illegal or lack a leaf.")
    if unwritable := objective.unwritable():
        note(
            f"The warm start does not learn to write {unwritable} gold conclusions, which have words that "
            "are not in their premises. A new policy with policy.copy_words=false writes freely."
        )
    supervise(
        "warm_start", objective, config.warm_start, config.seed, run, lambda: save_policy(policy, model)
    )


def fit_classifier(part: str, config: Config, run: Path, model: Path) -> dict[str, Any]:
    """Fit `relation` or `monotonicity`, and return its held-out figures."""
    figures = run / f"{part}.json"
    if not (model.exists() and figures.exists()):
        torch.manual_seed(config.seed)
        kind: Any = RelationFit if part == "relation" else MonotonicityFit
        objective = kind(getattr(config, part), config.seed)

        def finish() -> None:
            figures.write_text(json.dumps(objective.evaluate(), indent=2) + "\n", encoding="utf-8")
            objective.export(model)

        supervise(part, objective, getattr(config, f"{part}_training"), config.seed, run, finish)
    return json.loads(figures.read_text(encoding="utf-8"))


def fit_controller(config: Config, policy: Path, train: Sequence[Problem], run: Path, model: Path) -> None:
    if _finished("controller", model):
        return
    torch.manual_seed(config.seed)
    hardware, settings = Hardware.choose(config.policy.device, config.policy.precision), config.controller
    writer = load_for_inference(policy, config.policy.device, config.policy.precision)
    controller = create_controller(settings, train, hardware)
    paths, rng = whole_starts(train, settings.facts), Random(config.seed)
    with progress("Wrong turns") as advance:
        for start in range(0, len(train), PATHS_AT_ONCE):
            paths += gold_paths(train[start : start + PATHS_AT_ONCE], writer, settings, rng)
            advance(min(start + PATHS_AT_ONCE, len(train)), len(train), "")
    objective = ControllerFit(controller, settings, paths)
    training = config.controller_training
    supervise("controller", objective, training, config.seed, run, lambda: save_controller(controller, model))


def fit_retriever(
    config: Config, train: Sequence[Problem], corpus: Sequence[str], run: Path, model: Path
) -> None:
    if _finished("retriever", model):
        return
    hardware = Hardware.choose(config.policy.device, config.policy.precision)
    embedder = Embedder(config.retriever.model, hardware, 1024, tuned=True)
    objective = RetrieverFit(embedder, train, corpus, config.retriever.group)
    training = config.retriever_training
    supervise(
        "retriever", objective, training, config.seed, run, lambda: save_retriever(embedder, train, model)
    )


def resume_point(checkpoints: Checkpoints) -> int:
    for step in checkpoints.drop_damaged():
        note(f"The checkpoint {checkpoints.path(step)} was damaged, so the one before it is used.")
    return checkpoints.latest() or 0


def _finished(name: str, model: Path) -> bool:
    if done := model.exists():
        note(f"The {name} in {model} has already finished.")
    return done


def supervise(
    stage: str, objective: Objective[Any], config: FitConfig, seed: int, run: Path, finish: Callable[[], None]
) -> None:
    checkpoints = Checkpoints(run / "checkpoints" / stage)
    title = stage.replace("_", " ").capitalize()
    with History(run, stage, resume_point(checkpoints)) as history, progress(title) as advance:
        smooth = None
        for step in fit(objective, config, checkpoints, seed):
            history.add(step.step, step.metrics)
            loss = sum(value for name, value in step.metrics.items() if name.endswith("loss"))
            smooth = loss if smooth is None else 0.95 * smooth + 0.05 * loss
            advance(step.step, step.steps, f"loss {smooth:.2f}")
    with interruption_deferred():
        finish()
    shutil.rmtree(checkpoints.folder, ignore_errors=True)
