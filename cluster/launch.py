"""Starts Ray, the actors and the learners, and stops them again."""

import logging
import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import torch
from ray.rllib.algorithms import AlgorithmConfig
from ray.rllib.core.rl_module.rl_module import RLModuleSpec

from actors.runner import Runner, RunnerSetup
from cluster.algorithm import Plan, TreePpo
from cluster.ray_session import ray_session
from entailment.errors import require
from learner.worker import DeepSpeedLearner, LearnerSetup, PolicyModule
from modeling.hardware import Hardware


class _Config(AlgorithmConfig):
    def get_default_learner_class(self) -> type[DeepSpeedLearner]:
        return DeepSpeedLearner

    def get_default_rl_module_spec(self) -> RLModuleSpec:
        return RLModuleSpec(PolicyModule)


@contextmanager
def running(plan: Plan, runner: RunnerSetup, learner: LearnerSetup) -> Iterator[TreePpo]:
    cluster = plan.cluster
    gpus = torch.cuda.device_count() if Hardware.choose(learner.device).device.type == "cuda" else 0
    require(
        not 0 < gpus <= cluster.learners, f"{cluster.learners} learners leave none of {gpus} GPUs to actors."
    )
    # The driver's own learner takes no resource from Ray, so there the actors may share its GPU.
    actor_gpus = 1 / math.ceil(cluster.actors / (gpus - cluster.learners)) if gpus else 0
    with ray_session(None, cluster.actors + cluster.learners + 1), warnings.catch_warnings():
        warnings.filterwarnings("ignore", module=r"ray\.")
        logging.getLogger("ray.rllib").setLevel(logging.CRITICAL)
        config = (
            _Config(TreePpo)
            .environment(env_config={"setup": runner})
            .rl_module(model_config={"setup": learner})
            .env_runners(
                env_runner_cls=Runner,
                num_env_runners=cluster.actors,
                num_gpus_per_env_runner=actor_gpus,
                create_local_env_runner=False,
                max_requests_in_flight_per_env_runner=cluster.lag + 2,
                merge_env_runner_states=False,
                broadcast_env_runner_states=False,
            )
            .learners(
                learner_config_dict={"plan": plan},
                num_learners=cluster.learners,
                num_cpus_per_learner=0 if gpus else 1,
                num_gpus_per_learner=1 if gpus else 0,
            )
            .fault_tolerance(restart_failed_env_runners=False)
            .debugging(log_level="CRITICAL", log_sys_usage=False)
        )
        algorithm = config.build_algo()
        try:
            yield algorithm
        finally:
            algorithm.stop()
