"""Starts the actors and the learners, and stops them again."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import ray
from ray.exceptions import RayError, RayTaskError
from ray.rllib.algorithms import AlgorithmConfig
from ray.rllib.core.rl_module.rl_module import RLModuleSpec
from ray.rllib.env.env_runner_group import EnvRunnerGroup
from ray.util.placement_group import PlacementGroup

from actors.runner import Runner, RunnerSetup
from cluster.algorithm import TreePpo
from cluster.deployment import Layout
from cluster.placement import ResourceRequest
from cluster.plan import Plan
from cluster.waiting import cause_of, deadline
from entailment.errors import TreewardError
from learner.worker import DeepSpeedLearner, LearnerSetup, PolicyModule

START_SECONDS = 300


class WorkersLost(TreewardError):
    """A learner died, or an actor that Ray could not bring back. New ones can go on from a checkpoint."""


class _Config(AlgorithmConfig):
    reservation: PlacementGroup | None = None
    """Room for the learners, which is given up just before they start."""

    def build_learner_group(self, **options: Any) -> Any:
        if self.reservation:
            ray.util.remove_placement_group(self.reservation)
        return super().build_learner_group(**options)

    def get_default_learner_class(self) -> type[DeepSpeedLearner]:
        return DeepSpeedLearner

    def get_default_rl_module_spec(self) -> RLModuleSpec:
        return RLModuleSpec(PolicyModule)


@contextmanager
def _reserved(learners: ResourceRequest) -> Iterator[PlacementGroup | None]:
    """RLlib starts the actors first, and Ray might spread them so that no node has room for a learner."""
    if not learners.count:
        yield None
        return
    reservation = ray.util.placement_group([learners.each] * learners.count)
    try:
        while not reservation.wait(1):
            pass
        yield reservation
    finally:
        ray.util.remove_placement_group(reservation)


@contextmanager
def _config_by_value() -> Iterator[None]:
    """RLlib hands each runner a reference to the config, and Ray then prints that a restart may fail.

    RLlib builds its runner group with no hook for a subclass, so the method is replaced while it does.
    """
    make = EnvRunnerGroup._make_worker
    EnvRunnerGroup._make_worker = lambda group, config, **rest: make(group, config=ray.get(config), **rest)
    try:
        yield
    finally:
        EnvRunnerGroup._make_worker = make


@contextmanager
def running(plan: Plan, layout: Layout, runner: RunnerSetup, learner: LearnerSetup) -> Iterator[TreePpo]:
    actors, learners = layout.actors, layout.learners
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module=r"ray\.")
        logging.getLogger("ray.rllib").setLevel(logging.CRITICAL)
        config = (
            _Config(TreePpo)
            .environment(env_config={"setup": runner, "threads": int(actors.cpus)})
            .rl_module(model_config={"setup": learner, "threads": int(learners.cpus)})
            .env_runners(
                env_runner_cls=Runner,
                num_env_runners=actors.count,
                num_cpus_per_env_runner=actors.cpus,
                num_gpus_per_env_runner=actors.gpus,
                custom_resources_per_env_runner=actors.custom,
                create_local_env_runner=False,
                merge_env_runner_states=False,
                broadcast_env_runner_states=False,
            )
            .learners(
                num_learners=learners.count,
                num_cpus_per_learner=learners.cpus,
                num_gpus_per_learner=learners.gpus,
                custom_resources_per_learner=learners.custom,
            )
            .fault_tolerance(restart_failed_env_runners=True)
            .debugging(log_level="CRITICAL", log_sys_usage=False)
        )
        try:
            with (
                deadline(
                    "Ray did not start the learners and actors",
                    max(START_SECONDS, plan.cluster.stall_seconds),
                ),
                _reserved(learners) as config.reservation,
                _config_by_value(),
            ):
                algorithm = config.build_algo()
        except TreewardError:
            raise
        except Exception as error:  # RLlib has many errors for a worker that dies while it starts.
            raise WorkersLost(f"The learners and actors did not start: {cause_of(error)}") from error
        try:
            algorithm.begin(plan)
            yield algorithm
        except RayTaskError:
            raise  # This is a fault in code, such as a user's reward, so its traceback is wanted.
        except RayError as error:
            raise WorkersLost(f"A learner or actor was lost: {cause_of(error)}") from error
        finally:
            algorithm.stop()
