"""`treeward train`: warm start, PPO, evaluation and report."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from cluster.ray_session import prepare_ray
from cluster.servers import LocalServers, local_servers
from configs.loading import build_reward
from configs.schema import Config
from entailment.errors import require
from entailment.textfile import write_whole
from reward_servers.roles import Role
from reward_servers.serving.client import RewardClient
from reward_servers.serving.config import ClientConfig
from reward_servers.serving.endpoints import Endpoints
from treeward.console import note
from treeward.evaluations import Evaluations
from treeward.results import publish, solve_with
from treeward.run_folder import open_run
from treeward.score import load_similarity

SECTIONS = (
    *("data", "scoring", "policy", "warm_start", "rollout", "reward", "ppo", "evaluation"),
    *("cluster", "models", "server", "client"),
)
FITTED = (Role.RELATION, Role.MONOTONICITY)


def run(config: Config) -> None:
    prepare_ray(None)
    reward = build_reward(config)
    roles = [*map(Role, reward.roles), *([] if config.rollout.stop_similarity is None else [Role.SIMILARITY])]
    local = [role for role in roles if not Endpoints(config.client).of(role)]
    to_fit = [role.value for role in FITTED if role in local and getattr(config.models, role) == "fit"]
    train, dev, final = (
        config.data.load_training(),
        config.data.load("dev"),
        config.data.load(config.data.split),
    )
    sections = [*SECTIONS, *to_fit, *(f"{part}_training" for part in to_fit)]
    with open_run("train", config, sections, [*train.files, *dev.files]) as folder:
        similarity = load_similarity(config.scoring)
        evaluations = Evaluations(folder, dev, similarity)
        if evaluations.latest == config.ppo.updates:
            note(f"The run in {folder} has already finished.")
        else:
            note(f"Training in {folder}")
            with _servers(config, local, to_fit, folder) as servers:
                from treeward.reinforcement import reinforce
                from treeward.stages import warm_start

                client = _connected(config.client, servers, roles)  # first, so that a broken one costs little
                warm_start(
                    config, train.problems, [*dev.problems, *final.problems], folder, folder / "warm_start"
                )
                _require_same_models(folder / "servers.json", client.fingerprints)
                reinforce(config, reward, client, train.problems, dev, evaluations, folder)
        proofs = (
            evaluations.best.proofs if final.name == "dev" else solve_with(folder / "model", final, config)
        )
        publish(folder, config, final, similarity, proofs, evaluations.table())


@contextmanager
def _servers(
    config: Config, roles: Sequence[Role], to_fit: Sequence[str], run: Path
) -> Iterator[LocalServers]:
    models = replace(config.models)
    for part in to_fit:
        from treeward.stages import fit_classifier

        fit_classifier(part, config, run, run / part)
        setattr(models, part, str(run / part))
    if roles:
        note(f"Starting reward servers: {', '.join(roles)}")
    with local_servers(roles, models, config.server, run / "logs") as servers:
        yield servers


def _connected(config: ClientConfig, servers: LocalServers, roles: Sequence[Role]) -> ClientConfig:
    """Settings with which every actor reaches these servers, and accepts only the models they have now."""
    config = replace(config, addresses=config.addresses | servers.addresses())
    with RewardClient(config) as client:
        return replace(config, fingerprints=client.wait_until_ready(roles))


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
