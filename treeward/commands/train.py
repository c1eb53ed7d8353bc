"""`treeward train`: warm start, PPO, evaluation and report."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from actors.rewards.base import Reward
from cluster.ray_session import prepare_ray
from cluster.servers.pool import ServerRequest, Servers
from configs.loading import build_reward
from configs.schema import Config
from entailment.checksum import checksum
from entailment.errors import require
from entailment.problem import Problem
from entailment.textfile import write_whole
from reward_servers.roles import Role
from reward_servers.serving.client import RewardClient
from reward_servers.serving.config import ClientConfig
from reward_servers.serving.endpoints import Endpoints
from treeward.commands.score import load_similarity
from treeward.console import note
from treeward.runs.folder import open_run
from treeward.runs.outcome import OUTCOME
from treeward.training.evaluations import Evaluations
from treeward.training.preflight import FITTED, check_policy, check_servers
from treeward.training.results import publish, solve_with
from treeward.training.sharing import Shared

SECTIONS = (
    *("data", "scoring", "policy", "warm_start", "rollout", "reward", "ppo", "evaluation"),
    *("cluster", "models", "server", "client"),
)


def run(config: Config, shared: Shared) -> None:
    address, reward, deployment = prepare_ray(config.cluster.address), build_reward(config), shared.deployment
    local = [role for role in _roles(config, reward) if not Endpoints(config.client).of(role)]
    to_fit = [role.value for role in FITTED if role in local and getattr(config.models, role) == "fit"]
    train, dev = config.data.load_training(), config.data.load("dev")
    final = config.data.load(config.data.split)

    def check(folder: Path) -> None:
        check_policy(config.policy, folder / "warm_start")
        check_servers(config.models, [] if (folder / OUTCOME).exists() else local)

    sections = [*SECTIONS, *to_fit, *(f"{part}_training" for part in to_fit)]
    with open_run("train", config, sections, [*train.files, *dev.files], check=check) as folder:
        shared.offer(folder)
        similarity = load_similarity(config.scoring)
        evaluations = Evaluations(folder, dev, similarity)
        finished = evaluations.latest == config.ppo.updates
        note(f"The run in {folder} has already finished." if finished else f"Training in {folder}")
        if not finished or final.name != "dev":
            deployment.begin(address, config.cluster, config.policy.device, len(local), folder)
        if not finished:
            _serve(config, local, to_fit, folder, shared)
            _train(config, reward, local, train.problems, final.problems, evaluations, folder, shared)
        if final.name == "dev":
            proofs = evaluations.best.proofs
        else:
            proofs = deployment.on_learner(solve_with, folder / "model", final, config)
        publish(folder, config, final, similarity, proofs, evaluations.table())


def _roles(config: Config, reward: Reward) -> list[Role]:
    return [*map(Role, reward.roles), *([Role.SIMILARITY] if config.rollout.stops_by_bleurt else [])]


def _serve(config: Config, roles: Sequence[Role], to_fit: Sequence[str], run: Path, shared: Shared) -> None:
    models = replace(config.models)
    for part in to_fit:
        from treeward.training.stages import fit_classifier

        source = shared.take(part, run)
        shared.deployment.on_learner(fit_classifier, part, config, run, run / part)
        served = source if checksum(source / part) == checksum(run / part) else run  # whose server is up
        setattr(models, part, str(served / part))
    if started := shared.deployment.serve(
        roles, ServerRequest(models, config.server, config.cluster.replicas)
    ):
        note(f"Starting reward servers: {', '.join(started)}")


def _train(
    config: Config,
    reward: Reward,
    local: Sequence[Role],
    train: Sequence[Problem],
    final: Sequence[Problem],
    evaluations: Evaluations,
    run: Path,
    shared: Shared,
) -> None:
    from modeling.memory import release_heap
    from treeward.training.reinforcement import Reinforcement
    from treeward.training.stages import warm_start

    release_heap()  # of an earlier run

    # The servers come first, so that a broken one costs little.
    client = _connected(config, shared.deployment.servers, local, _roles(config, reward))
    shared.take("warm_start", run)
    if not (run / "warm_start").exists():
        later = [*evaluations.dev.problems, *final]
        shared.deployment.on_learner(warm_start, config, train, later, run, run / "warm_start")
    _require_same_models(run / "servers.json", client().fingerprints)
    Reinforcement(config, reward, client, train, evaluations, run).run(shared.deployment)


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
