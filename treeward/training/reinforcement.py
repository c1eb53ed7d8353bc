"""The PPO stage of `treeward train`: starting and resuming it, and keeping its records.

The cycle itself is `cluster.algorithm.TreePpo.training_step`.
"""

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
from cluster.algorithm import TreePpo
from cluster.curriculum import Curriculum
from cluster.deployment import Deployment
from cluster.launch import WorkersLost, running
from cluster.plan import Monitor, Plan, Update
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
from treeward.console import Advance, note, progress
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
    def checkpoints(self) -> Checkpoints:
        return Checkpoints(self.folder / "checkpoints" / "ppo")

    def run(self, deployment: Deployment) -> None:
        """Train to the last update, with new learners and actors whenever the present ones are lost."""
        lost_at: list[int | None] = []  # For each loss, the checkpoint that the run went back to.
        while True:
            release_heap()
            try:
                return self._attempt(deployment)
            except WorkersLost as error:
                lost_at.append(self.checkpoints.latest())
                if lost_at.count(lost_at[-1]) > self.config.cluster.restarts:
                    raise TreewardError(f"{error} Is memory short? Repeat the command to resume.") from error
                note(f"{error} Starting again from the last checkpoint.")

    def _attempt(self, deployment: Deployment) -> None:
        config, ppo, checkpoints = self.config, self.config.ppo, self.checkpoints
        curriculum = Curriculum(self.train, ppo.problems, config.seed)
        plan = Plan(curriculum, ppo, config.cluster, self.client)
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
            with History(self.folder, "ppo", algorithm.version) as history, progress("PPO") as advance:
                self._train(algorithm, RunMonitor(self, algorithm, history, advance))
        checkpoints.prune(1)

    def _train(self, algorithm: TreePpo, monitor: RunMonitor) -> None:
        """Turn PPO's cycle until the last update, and save what there is if something stops it."""
        algorithm.monitor = monitor
        try:
            monitor.evaluate()  # These weights are the warm start's or a checkpoint's.
            while algorithm.version < self.config.ppo.updates:
                algorithm.train()
        except KeyboardInterrupt:
            try:
                monitor.checkpoint()
            except Exception as error:  # The signal may have reached the learners too.
                note(f"The last updates could not be saved: {cause_of(error)}")
            raise
        except (RewardUnavailable, Stalled) as error:
            monitor.checkpoint()
            raise TreewardError(
                f"{error} The run stopped after update {algorithm.version}. Repeat the command to resume."
            ) from error


class RunMonitor(Monitor):
    """Writes a run's history, sampled episodes, checkpoints and evaluations as its updates come."""

    def __init__(self, run: Reinforcement, algorithm: TreePpo, history: History, advance: Advance) -> None:
        self._config, self._evaluations, self._checkpoints = run.config, run.evaluations, run.checkpoints
        self._algorithm, self._history, self._advance = algorithm, history, advance
        self._probe = Random(0).sample(run.train, min(run.config.evaluation.probe, len(run.train)))
        self._episodes = Log(run.folder / "episodes.jsonl", "ppo", algorithm.version)
        self._saved_at, self._audited = time.monotonic(), dict[str, float]()
        self._audit = None
        if run.config.data.name == "logic":
            from treeward.training.audit import Audit, can_audit  # Other data can spare the solver.

            if not run.config.data.root or all(map(can_audit, run.train)):
                self._audit = Audit(run.folder, algorithm.version)
            else:
                note("The exact checker does not know these problems, so soundness is not logged.")

    def record(self, update: Update) -> None:
        self._audited = self._audit(update.number, update.episodes) if self._audit else {}
        self._history.add(update.number, update.metrics | self._audited)
        sample = Random(update.number - 1).sample(update.episodes, min(SAVED_EPISODES, len(update.episodes)))
        self._episodes.add(update.number, map(_described, sample))

    def evaluate(self) -> None:
        config, algorithm, evaluations = self._config, self._algorithm, self._evaluations
        version = algorithm.version
        due = version % config.evaluation.every == 0 or version == config.ppo.updates
        # The checkpoint comes first, so that a resumed run never has an evaluation of weights that it lost.
        if due or time.monotonic() - self._saved_at >= config.ppo.checkpoint_seconds:
            self.checkpoint()
        if due and (evaluations.latest is None or evaluations.latest < version):
            proofs = proofs_of(evaluations.dev, algorithm.solve(evaluations.dev.problems))
            evaluations.add(version, proofs, algorithm.mean_return(self._probe), algorithm.export)
        last = evaluations.all[-1]
        figures = f"train return {last.train_return:.3f}, dev {last.mean.headline} {last.score:.1f}"
        figures += "".join(f", {name} {share:.0%}" for name, share in self._audited.items())
        self._advance(version, config.ppo.updates, figures)

    def warn(self, message: str) -> None:
        note(message)

    def checkpoint(self) -> None:
        algorithm = self._algorithm
        if algorithm.is_whole and algorithm.version > (self._checkpoints.latest() or 0):
            with interruption_deferred(), self._checkpoints.writing(algorithm.version) as folder:
                algorithm.save_checkpoint(str(folder))
                algorithm.export(folder / "model")  # `treeward evaluate follow=` reads this.
        self._saved_at = time.monotonic()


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
