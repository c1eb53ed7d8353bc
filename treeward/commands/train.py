"""`treeward train`: warm start, PPO, evaluation and report."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from cluster.ray_session import prepare_ray
from cluster.servers.pool import ServerRequest, Servers
from configs.job import Job
from configs.schema import Config
from entailment.checksum import checksum
from entailment.config import Training
from entailment.errors import require
from entailment.problem import Problem
from entailment.textfile import write_whole
from reward_servers.roles import Role
from reward_servers.serving.client import RewardClient
from reward_servers.serving.config import ClientConfig
from treeward.console import note
from treeward.reports.metric_tables import update_name
from treeward.runs.folder import open_run
from treeward.runs.scoring import Scorer
from treeward.runs.splits import OUTCOME
from treeward.training.evaluations import Evaluations
from treeward.training.preflight import check_policy, check_servers
from treeward.training.results import publish, solve_with
from treeward.training.sharing import Shared


def run(job: Job, shared: Shared) -> None:
    config, address, local, deployment = (
        job.config,
        prepare_ray(job.ray_address),
        job.local_roles,
        shared.deployment,
    )
    train, dev = config.data.load_training(), config.data.load("dev")
    final, rewarded = config.data.load(config.data.split), _rewarded(job, train)

    def check(folder: Path) -> None:
        check_policy(config.policy, folder / "warm_start")
        check_servers(config.models, [] if (folder / OUTCOME).exists() else local)

    with open_run(job, [*train.files, *dev.files], check=check) as opened:
        shared.offer(folder := opened.folder)
        scorer = Scorer(config.scoring, "cpu" if address else config.policy.device)
        evaluations = Evaluations(folder, dev, scorer)
        finished = evaluations.latest == config.ppo.updates
        note(f"The run in {folder} has already finished." if finished else f"Training in {folder}")
        if not finished or final.name != "dev":
            deployment.begin(address, config.cluster, config.policy.device, len(local), folder)
        if not finished:
            _serve(job, folder, shared)
            _train(job, train.problems, rewarded, final.problems, evaluations, folder, shared)
        if final.name == "dev":
            proofs = evaluations.best.proofs
        else:
            proofs = deployment.on_learner(solve_with, folder / "model", final, config)
        publish(opened, final, scorer, proofs, update_name(evaluations.best.update), evaluations.table())


def _rewarded(job: Job, train: Training) -> list[Problem]:
    """The problems that PPO draws from."""
    if job.config.policy.folder is None and job.config.warm_start.epochs:
        train.with_trees("the warm start of a new policy (use experiment=adapt, or name a policy.folder)")
    if not getattr(job.reward, "needs_trees", False):
        problems = [problem for problem in train.problems if problem not in train.unprovable]
        require(problems, f"By its 'answer', no row of {train.files[0]} can be proved.")
        if train.unprovable:  # Any tree of theirs that passes has fooled the verifier.
            note(f"PPO leaves out {len(train.unprovable)} problems whose 'answer' is not true.")
        return problems
    name = type(job.reward).__name__.lower()
    problems = train.with_trees(f"the reward {name} (use reward=valid)").problems
    if len(problems) < len(train.problems):
        note(f"PPO uses {len(problems)} of {len(train.problems)} problems, since {name} needs gold trees.")
    return problems


def _serve(job: Job, run: Path, shared: Shared) -> None:
    """Starts the run's own reward servers, after training the classifiers that are set to `fit`."""
    config, models = job.config, replace(job.config.models)
    for part in job.roles_to_fit:
        from treeward.training.stages import fit_classifier

        source = shared.take(part, run)
        shared.deployment.on_learner(fit_classifier, part, config, run, run / part)
        # An earlier run's server can stay up if it is asked for the very same folder.
        served = source if checksum(source / part) == checksum(run / part) else run
        setattr(models, part, str(served / part))
    if started := shared.deployment.serve(
        job.local_roles, ServerRequest(models, config.server, config.cluster.replicas)
    ):
        note(f"Starting reward servers: {', '.join(started)}")


def _train(
    job: Job,
    train: Sequence[Problem],
    rewarded: Sequence[Problem],
    final: Sequence[Problem],
    evaluations: Evaluations,
    run: Path,
    shared: Shared,
) -> None:
    from modeling.memory import release_heap
    from treeward.training.reinforcement import Reinforcement
    from treeward.training.stages import warm_start

    config = job.config
    release_heap()  # An earlier run of the sweep may have left much free memory behind.

    # Wait for the servers before the warm start, so that a broken one is found before hours of training.
    client = _connected(config, shared.deployment.servers, job.local_roles, job.roles)
    shared.take("warm_start", run)
    if not (run / "warm_start").exists():
        later = [*evaluations.dev.problems, *final]
        shared.deployment.on_learner(warm_start, config, train, later, run, run / "warm_start")
    _require_same_models(run / "servers.json", client().fingerprints)
    Reinforcement(config, job.reward, client, rewarded, evaluations, run).run(shared.deployment)


def _connected(
    config: Config, servers: Servers, local: Sequence[Role], roles: Sequence[Role]
) -> Callable[[], ClientConfig]:
    """Settings with which an actor reaches the servers, and accepts only the models that they have now."""

    def current() -> ClientConfig:
        own = servers.addresses(local, max(config.client.ready_seconds, config.cluster.stall_seconds))
        return replace(config.client, addresses=config.client.addresses | own)

    with RewardClient(current()) as client:
        fingerprints = client.wait_until_ready(roles)
    return lambda: replace(current(), fingerprints=fingerprints)


def _require_same_models(record: Path, fingerprints: dict[str, str]) -> None:
    """A run that resumed on other reward models would mix two rewards in one curve."""
    if not record.exists():
        write_whole(record, json.dumps(fingerprints, indent=2))
    before = json.loads(record.read_text(encoding="utf-8"))
    changed = [role for role in before if before[role] != fingerprints.get(role)]
    require(
        not changed,
        f"This run began with another {' and '.join(changed)} model. Serve that, or choose a new run_dir.",
    )
