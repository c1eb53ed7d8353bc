"""The PPO stage of `treeward train`: updates, checkpoints and evaluations."""

import time
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any

from actors.episode import Episode
from actors.rewards.base import Reward
from actors.runner import RunnerSetup
from cluster.algorithm import Plan, TreePpo
from cluster.curriculum import Curriculum
from cluster.launch import running
from configs.schema import Config
from entailment.dataset import Split
from entailment.problem import Problem
from learner.checkpoints import Checkpoints
from learner.worker import LearnerSetup
from reward_servers.roles import RewardUnavailable
from reward_servers.serving.config import ClientConfig
from treeward.console import note, progress
from treeward.evaluations import Evaluations
from treeward.history import History
from treeward.log import Log
from treeward.results import proofs_of

SAVED_EPISODES = 8


def reinforce(
    config: Config,
    reward: Reward,
    client: ClientConfig,
    train: Sequence[Problem],
    dev: Split,
    evaluations: Evaluations,
    run: Path,
) -> None:
    ppo, policy = config.ppo, config.policy
    plan = Plan(Curriculum(train, ppo.problems, config.seed), ppo.episodes, ppo.updates, config.cluster)
    start, (actor_threads, learner_threads) = run / "warm_start", config.cluster.threads()
    runner = RunnerSetup(
        start, policy.device, policy.precision, actor_threads, config.rollout, reward, client, ppo.kl > 0
    )
    learner = LearnerSetup(start, policy.device, policy.precision, learner_threads, ppo, config.rollout)
    probe = Random(0).sample(train, min(config.evaluation.probe, len(train)))
    checkpoints = Checkpoints(run / "checkpoints" / "ppo")
    note("Starting Ray")
    with running(plan, runner, learner) as algorithm:
        if latest := checkpoints.latest():
            algorithm.load_checkpoint(str(checkpoints.path(latest)))
            note(f"Resuming after update {latest}")
        try:
            _loop(algorithm, config, checkpoints, evaluations, dev, probe, run)
        except RewardUnavailable as error:
            _checkpoint(algorithm, checkpoints)
            raise RewardUnavailable(
                f"{error} The run stopped after update {algorithm.version}. Repeat the command to resume."
            ) from error


def _loop(
    algorithm: TreePpo,
    config: Config,
    checkpoints: Checkpoints,
    evaluations: Evaluations,
    dev: Split,
    probe: Sequence[Problem],
    run: Path,
) -> None:
    updates, saved_at = config.ppo.updates, time.monotonic()
    episodes = Log(run / "episodes.jsonl", "ppo", algorithm.version)
    with History(run, "ppo", algorithm.version) as history, progress("PPO") as advance:
        while True:
            version = algorithm.version
            due = version % config.evaluation.every == 0 or version == updates
            if due or time.monotonic() - saved_at >= config.ppo.checkpoint_seconds:
                _checkpoint(algorithm, checkpoints)  # before the evaluation, which is then never ahead of it
                saved_at = time.monotonic()
            if due and evaluations.latest != version:
                proofs = proofs_of(dev, algorithm.solve(dev.problems))
                evaluations.add(version, proofs, algorithm.mean_return(probe), algorithm.export)
            last = evaluations.all[-1]
            advance(
                version,
                updates,
                f"train return {last.train_return:.3f}, dev Steps F1 {100 * last.steps_f1:.1f}",
            )
            if version == updates:
                return
            algorithm.train()
            update = algorithm.last_update
            history.add(algorithm.version, update.metrics)
            sample = Random(version).sample(update.episodes, min(SAVED_EPISODES, len(update.episodes)))
            episodes.add(algorithm.version, map(_described, sample))


def _checkpoint(algorithm: TreePpo, checkpoints: Checkpoints) -> None:
    if algorithm.version > (checkpoints.latest() or 0):
        with checkpoints.writing(algorithm.version) as folder:
            algorithm.save_checkpoint(str(folder))
            algorithm.export(folder / "model")  # for a job that follows this one


def _described(episode: Episode) -> dict[str, Any]:
    sentences = episode.tree.sentences
    steps = [
        {
            "premises": [sentences[premise] for premise in step.premises],
            "conclusion": step.conclusion,
            "value": transition.value,
            "reward": reward.value,
            "breakdown": reward.breakdown,
        }
        for step, transition, reward in zip(
            episode.tree.steps, episode.transitions, episode.rewards, strict=True
        )
    ]
    return {"id": episode.problem.id, "return": episode.total, "steps": steps}
