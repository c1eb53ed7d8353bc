"""Where the parts of a training job run: on this machine, or on a running cluster."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from cluster.config import ClusterConfig
from cluster.placement import ACTOR, LEARNER, SERVER, Node, ResourceRequest, settled, shortfall
from cluster.ray_session import ray_session
from cluster.servers.pool import ServerRequest, Servers, Start
from cluster.servers.replica import Replica
from entailment.errors import require
from reward_servers.roles import Role

Result = TypeVar("Result")


@dataclass(frozen=True)
class Layout:
    learners: ResourceRequest
    """With a count of 0, the learner is in the driver."""
    actors: ResourceRequest
    servers: ResourceRequest
    spread: bool
    """Whether the parts may be on different nodes."""


class Deployment(ExitStack):
    """Holds the reward servers and the connection to a cluster, so that all runs of a sweep share them."""

    def __init__(self) -> None:
        super().__init__()
        self.servers = Servers()
        self._address: str | None = None
        self.callback(self.servers.close)

    def begin(self, address: str | None, config: ClusterConfig, device: str, roles: int, run: Path) -> None:
        """Lay out the next run's processes, and check that there is room for them."""
        require(self._address in (None, address), "All runs of a sweep must use one cluster.")
        self._config, self._device, self._logs = config, device, run / "logs"
        if address is None:
            import torch

            machine = [{"CPU": self._private_cpus, "GPU": torch.cuda.device_count()}]
            self._layout = self._laid_out(0, machine)
            missing = shortfall([self._layout.learners, self._layout.actors], machine)
            require(not missing, f"{missing} Ask for less, or run on a cluster.")
            return
        from cluster.nodes import free_resources, require_shared, total_resources

        if self._address is None:
            self.servers.close()
            self.enter_context(ray_session(address))
            self.callback(self.servers.close)  # Callbacks run last first, so Ray is still up for this.
            self._address = address
        self._layout = layout = self._laid_out(roles * config.replicas, total_resources())
        if shortfall([layout.learners, layout.actors], free_resources()):
            self.servers.close()  # An earlier run's servers may hold what this run needs.
        self._require_room(layout.learners, layout.actors)
        require_shared(run, [layout.learners, layout.actors, layout.servers])

    def serve(self, roles: Sequence[Role], request: ServerRequest) -> list[Role]:
        """Start the servers that an earlier run has not left, and return their roles."""
        if not (missing := self.servers.missing(roles, request)):
            return []
        # Outdated and unneeded servers stop first, so that the check below counts their resources as free.
        self.servers.stop({*missing, *(set(Role) - set(roles))})
        start: Start = Replica
        if self._address:
            from cluster.servers.hosting import HostedReplica

            layout = self._layout
            self._require_room(
                replace(layout.servers, count=len(missing) * request.replicas), layout.learners, layout.actors
            )
            start = partial(HostedReplica, layout.servers, layout.spread, self._config.stall_seconds)
        self.servers.start(missing, request, self._logs, start)
        return missing

    def on_learner(self, function: Callable[..., Result], *arguments: Any) -> Result:
        """Call the function where a learner would run, since a cluster's driver may have no GPU."""
        if self._address is None or not self._layout.learners.count:
            return function(*arguments)
        from cluster.servers.hosting import call_on

        return call_on(
            self._layout.learners,
            self._logs / "learner.log",
            self._config.stall_seconds,
            function,
            *arguments,
        )

    @contextmanager
    def ray(self) -> Iterator[Layout]:
        """Start a private Ray unless a cluster is joined, and wait for room for the learners and actors."""
        with nullcontext() if self._address else ray_session(None, self._private_cpus):
            self._require_room(self._layout.learners, self._layout.actors)
            yield self._layout

    @property
    def _private_cpus(self) -> int:
        actor, learner = self._config.threads(private=True)
        return self._config.actors * actor + self._config.learners * learner

    def _laid_out(self, servers: int, nodes: Sequence[Node]) -> Layout:
        config, private = self._config, self._address is None
        autoscale = config.autoscale and not private
        spread = autoscale or len(nodes) > 1
        learners = max(config.learners, spread)
        actor_threads, learner_threads = config.threads(private)
        if not learners:
            learner_threads = config.threads(private=True)[1]
        requests = [
            ResourceRequest(LEARNER, learners, learner_threads),
            ResourceRequest(ACTOR, config.actors, actor_threads, config.actor_gpus),
            ResourceRequest(SERVER, servers, 0, config.server_gpus),
        ]
        for_learners, for_actors, for_servers = settled(requests, nodes, self._device, autoscale)
        return Layout(for_learners, for_actors, for_servers, spread)

    def _require_room(self, *requests: ResourceRequest) -> None:
        from cluster.nodes import require_room

        if not (self._config.autoscale and self._address):
            require_room(requests)
