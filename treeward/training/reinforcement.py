"""The PPO stage of `treeward train`: updates, checkpoints and evaluations."""

import os
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

from actors.episode import Episode
from actors.rewards.base import Reward
from actors.runner import RunnerSetup
from cluster.algorithm import Plan, TreePpo
from cluster.curriculum import Curriculum
from cluster.deployment import Deployment
from cluster.launch import WorkersLost, running
from cluster.waiting import Stalled, cause_of
from configs.schema import Config
from entailment.errors import TreewardError
from entailment.problem import Problem
from learner.checkpoints import Checkpoints
from learner.interruption import interruption_deferred
from learner.worker import LearnerSetup
from modeling.memory import release_heap
from reward_servers.roles import RewardUnavailable
from reward_servers.serving.config import ClientConfig
from reward_servers.serving.security import TOKEN_VARIABLE
from treeward.console import note, progress
from treeward.runs.history import History
from treeward.runs.log import Log
from treeward.training.evaluations import Evaluations
from treeward.training.results import proofs_of
from treeward.training.stages import resume_point

SAVED_EPISODES = 8


@dataclass(frozen=True)
class Reinforcement:
    config: Config
    reward: Reward
    client: Callable[[], ClientConfig]
    train: Sequence[Problem]
    evaluations: Evaluations
    folder: Path

    @property
    def _checkpoints(self) -> Checkpoints:
        return Checkpoints(self.folder / "checkpoints" / "ppo")

    def run(self, deployment: Deployment) -> None:
        """Until the last update, with new learners and actors whenever these are lost."""
        losses: list[int | None] = []
        while True:
            release_heap()
            try:
                return self._attempt(deployment)
            except WorkersLost as error:
                losses.append(self._checkpoints.latest())
                if losses.count(losses[-1]) > self.config.cluster.restarts:
                    raise TreewardError(f"{error} Is memory short? Repeat the command to resume.") from error
                note(f"{error} Starting again from the last checkpoint.")

    def _attempt(self, deployment: Deployment) -> None:
        config, ppo, checkpoints = self.config, self.config.ppo, self._checkpoints
        curriculum = Curriculum(self.train, ppo.problems, config.seed)
        plan = Plan(curriculum, ppo.episodes, ppo.updates, config.cluster, self.client)
        policy = self.folder / "warm_start", config.policy.device, config.policy.precision
        runner = RunnerSetup(*policy, config.rollout, self.reward, ppo.kl > 0, os.environ.get(TOKEN_VARIABLE))
        latest = resume_point(checkpoints)
        note("Starting the learners and actors")
        with (
            deployment.ray() as layout,
            running(plan, layout, runner, LearnerSetup(*policy, ppo, config.rollout)) as algorithm,
        ):
            if latest:
                algorithm.load_checkpoint(str(checkpoints.path(latest)))
                note(f"Resuming after update {latest}")
            try:
                self._loop(algorithm)
            except KeyboardInterrupt:
                try:
                    self._checkpoint(algorithm)
                except Exception as error:  # the signal may have reached the learners too
                    note(f"The last updates could not be saved: {cause_of(error)}")
                raise
            except (RewardUnavailable, Stalled) as error:
                self._checkpoint(algorithm)
                raise TreewardError(
                    f"{error} The run stopped after update {algorithm.version}. Repeat the command to resume."
                ) from error
        checkpoints.prune(1)

    def _loop(self, algorithm: TreePpo) -> None:
        config, evaluations, saved_at = self.config, self.evaluations, time.monotonic()
        probe = Random(0).sample(self.train, min(config.evaluation.probe, len(self.train)))
        episodes, updates = Log(self.folder / "episodes.jsonl", "ppo", algorithm.version), config.ppo.updates
        with History(self.folder, "ppo", algorithm.version) as history, progress("PPO") as advance:
            while True:
                version = algorithm.version
                due = version % config.evaluation.every == 0 or version == updates
                if due or time.monotonic() - saved_at >= config.ppo.checkpoint_seconds:
                    self._checkpoint(algorithm)  # before the evaluation, which is then never ahead of it
                    saved_at = time.monotonic()
                if due and (evaluations.latest is None or evaluations.latest < version):
                    proofs = proofs_of(evaluations.dev, algorithm.solve(evaluations.dev.problems))
                    evaluations.add(version, proofs, algorithm.mean_return(probe), algorithm.export)
                last = evaluations.all[-1]
                figures = f"train return {last.train_return:.3f}, dev Steps F1 {100 * last.steps_f1:.1f}"
                advance(version, updates, figures)
                if version == updates:
                    return
                batch = algorithm.collect().episodes
                with interruption_deferred():
                    algorithm.train()
                    history.add(algorithm.version, algorithm.last_update.metrics)
                    sample = Random(version).sample(batch, min(SAVED_EPISODES, len(batch)))
                    episodes.add(algorithm.version, map(_described, sample))

    def _checkpoint(self, algorithm: TreePpo) -> None:
        if algorithm.is_whole and algorithm.version > (self._checkpoints.latest() or 0):
            with interruption_deferred(), self._checkpoints.writing(algorithm.version) as folder:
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
