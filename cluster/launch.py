"""Starts the actors and the learners, and stops them again."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import Any
from unittest import mock

import ray
from ray.exceptions import RayError, RayTaskError
from ray.rllib.algorithms import AlgorithmConfig
from ray.rllib.core.rl_module.rl_module import RLModuleSpec
from ray.rllib.env.env_runner_group import EnvRunnerGroup

from actors.runner import Runner, RunnerSetup
from cluster.algorithm import Plan, TreePpo
from cluster.deployment import Layout
from cluster.placement import ResourceRequest
from cluster.waiting import cause_of, deadline
from entailment.errors import TreewardError
from learner.worker import DeepSpeedLearner, LearnerSetup, PolicyModule

START_SECONDS = 300


class WorkersLost(TreewardError):
    """A learner died, or an actor that Ray could not bring back. New ones can go on from a checkpoint."""


class _Config(AlgorithmConfig):
    def get_default_learner_class(self) -> type[DeepSpeedLearner]:
        return DeepSpeedLearner

    def get_default_rl_module_spec(self) -> RLModuleSpec:
        return RLModuleSpec(PolicyModule)


@contextmanager
def _reserved(learners: ResourceRequest) -> Iterator[None]:
    """RLlib starts the actors first, and Ray might spread them so that no node has room for a learner."""
    with ExitStack() as reservation:
        if learners.count:
            places = ray.util.placement_group([learners.each] * learners.count)
            reservation.callback(ray.util.remove_placement_group, places)
            while not places.wait(1):
                pass

        def build(config: _Config, **options: Any) -> Any:
            reservation.close()
            return AlgorithmConfig.build_learner_group(config, **options)

        with mock.patch.object(_Config, "build_learner_group", build):
            yield


def _config_by_value() -> AbstractContextManager[object]:
    """RLlib hands each runner a reference, for which Ray would print an error that does not apply."""
    make = EnvRunnerGroup._make_worker
    return mock.patch.object(
        EnvRunnerGroup,
        "_make_worker",
        lambda group, config, **rest: make(group, config=ray.get(config), **rest),
    )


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
                _reserved(learners),
                _config_by_value(),
            ):
                algorithm = config.build_algo()
        except TreewardError:
            raise
        except Exception as error:  # RLlib reports a worker that dies while it starts in many ways
            raise WorkersLost(f"The learners and actors did not start: {cause_of(error)}") from error
        try:
            algorithm.begin(plan)
            yield algorithm
        except RayTaskError:
            raise  # a fault in the code, such as a user's reward, which needs its traceback
        except RayError as error:
            raise WorkersLost(f"A learner or actor was lost: {cause_of(error)}") from error
        finally:
            algorithm.stop()
