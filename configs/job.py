"""One command with its settings, and which of those settings the command reads."""

from dataclasses import dataclass
from functools import cached_property

from actors.rewards.base import Reward
from configs.fields import known_keys, marks_of
from configs.loading import build_reward, build_search
from configs.schema import Config
from reward_servers.roles import Role
from reward_servers.serving.endpoints import Endpoints
from search.base import Search

FITTED = (Role.RELATION, Role.MONOTONICITY)
"""The roles whose models Treeward can train."""


@dataclass(frozen=True)
class Job:
    command: str
    """With its subject, if it has one: `train`, `fit policy`, `serve relation`."""
    config: Config

    @cached_property
    def sections(self) -> list[str]:
        """The sections and single settings that the command reads. A run's identity is made of these."""
        hardware = [key for key in known_keys() if marks_of(key).hardware]
        match self.command.split():
            case ["train"]:
                fits = [name for part in self.roles_to_fit for name in (part, f"{part}_training")]
                ppo = ["reward", "ppo", "evaluation", "cluster", "models", "server", "client"]
                return ["seed", "data", "scoring", "policy", "warm_start", "rollout", *ppo, *fits]
            case ["fit", "policy"]:
                bleurt = ["models.similarity", "models.device", "client"]
                stop_rule = bleurt if self.config.rollout.stops_by_bleurt else []
                return ["seed", "data", "scoring", "policy", "warm_start", "rollout", *stop_rule]
            case ["fit", part] if part in FITTED:
                return ["seed", part, f"{part}_training"]
            case ["fit", "controller" | "verifier" as part]:
                return ["seed", "data", "model", part, f"{part}_training", *hardware]
            case ["fit", part]:
                return ["seed", "data", part, f"{part}_training", *hardware]
            case ["evaluate"]:
                return [
                    *("seed", "data", "scoring", "model", "follow", "search", "workers", *hardware),
                    *("cluster.address", "cluster.autoscale", "cluster.stall_seconds", "retriever.folder"),
                    *(
                        ["controller", "controller_training"]
                        if self.fits_controller
                        else ["controller.folder"]
                    ),
                    *(["retriever.facts", "retriever.again"] if self.config.retriever.folder else []),
                ]
            case _:
                return ["models", "server"]

    @property
    def ray_address(self) -> str | None:
        workers = self.config.workers.address if self.command == "evaluate" else None
        return workers or self.config.cluster.address

    @cached_property
    def reward(self) -> Reward:
        return build_reward(self.config)

    @cached_property
    def search(self) -> Search:
        return build_search(self.config)

    @property
    def roles(self) -> list[Role]:
        """The reward servers that training asks."""
        stop_rule = [Role.SIMILARITY] if self.config.rollout.stops_by_bleurt else []
        return [*map(Role, self.reward.roles), *stop_rule]

    @cached_property
    def local_roles(self) -> list[Role]:
        """The reward servers that training starts itself, as no address is given for them."""
        return [role for role in self.roles if not Endpoints(self.config.client).of(role)]

    @property
    def roles_to_fit(self) -> list[str]:
        local = (role.value for role in FITTED if role in self.local_roles)
        return [part for part in local if getattr(self.config.models, part) == "fit"]

    @property
    def fits_controller(self) -> bool:
        return self.search.needs_controller and self.config.controller.folder == "fit"
