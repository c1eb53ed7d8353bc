"""The reward servers that a job starts. They stay up for its next run, and end with it."""

import math
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, Protocol

from cluster.servers.replica import Replica
from entailment.errors import TreewardError
from reward_servers.model_config import ModelsConfig
from reward_servers.roles import RewardUnavailable, Role
from reward_servers.serving.config import ServerConfig


class Server(Protocol):
    def address(self, seconds: float) -> str: ...

    def stop(self) -> None: ...

    def join(self) -> None: ...


Start = Callable[[Role, ModelsConfig, ServerConfig, Path], Server]


class ServerRequest(NamedTuple):
    """The settings that servers are started with. Running ones are reused while these stay the same."""

    models: ModelsConfig
    config: ServerConfig
    replicas: int

    def of(self, role: Role) -> ServerRequest:
        """The request with all that does not concern this role blanked, so that requests can be compared."""
        others = {other.value: "" for other in Role if other is not role}
        thinking = self.models.judge_thinking_tokens if role is Role.JUDGE else 0
        metrics = None if self.config.metrics_port is None else 0
        return ServerRequest(
            replace(self.models, **others, judge_thinking_tokens=thinking),  # type: ignore[arg-type]
            replace(self.config, host="127.0.0.1", port=0, metrics_port=metrics),
            self.replicas,
        )


class Servers:
    def __init__(self) -> None:
        self.running: dict[Role, list[Server]] = {}
        self._requests: dict[Role, ServerRequest] = {}

    def missing(self, roles: Iterable[Role], request: ServerRequest) -> list[Role]:
        """The roles whose servers are not running, or are running with other settings."""
        return [role for role in dict.fromkeys(roles) if self._requests.get(role) != request.of(role)]

    def start(
        self, roles: Iterable[Role], request: ServerRequest, logs: Path, start: Start = Replica
    ) -> None:
        """Start the missing servers in place of any outdated ones, without waiting for the models to load."""
        self.stop(missing := self.missing(roles, request))
        for role in missing:
            models, config, replicas = self._requests[role] = request.of(role)
            names = [f"{role}-{number}.log" if number else f"{role}.log" for number in range(replicas)]
            self.running[role] = [start(role, models, config, logs / name) for name in names]

    def addresses(self, roles: Iterable[Role] = Role, seconds: float = math.inf) -> dict[str, str]:
        """Role to `host:port,...`, once every server has been ready. The first to fail ends the wait."""
        waiting, found = [role for role in roles if role in self.running], {}
        deadline = time.monotonic() + seconds
        while waiting:
            role = waiting.pop(0)
            try:
                found[str(role)] = ",".join(own := [server.address(0.05) for server in self.running[role]])
                if not all(own) and time.monotonic() > deadline:
                    raise RewardUnavailable(f"The {role} server was not ready after {seconds:g} seconds.")
            except TreewardError:
                self.stop([role])  # The sweep's next run then starts it afresh.
                raise
            waiting += [] if all(own) else [role]
        return found

    def stop(self, roles: Iterable[Role]) -> None:
        doomed = [role for role in roles if self._requests.pop(role, None)]
        servers = [server for role in doomed for server in self.running.pop(role, [])]
        for server in servers:
            server.stop()
        for server in servers:
            server.join()

    def close(self) -> None:
        self.stop(Role)


@contextmanager
def local_servers(
    roles: Iterable[Role], models: ModelsConfig, config: ServerConfig, logs: Path
) -> Iterator[Servers]:
    """One server for each role, on a free loopback port of this machine, until the block ends."""
    with closing(Servers()) as servers:
        servers.start(roles, ServerRequest(models, config, replicas=1), logs)
        yield servers
