"""Reward servers on this machine, which live as long as the process that needs them."""

import selectors
import subprocess
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from entailment.errors import TreewardError
from reward_servers.model_config import ModelsConfig
from reward_servers.roles import Role
from reward_servers.serving import child
from reward_servers.serving.config import ServerConfig

_STOP_SECONDS = 5.0


@dataclass
class LocalServer:
    role: Role
    process: subprocess.Popen[str]
    log: Path
    address: str = ""

    def failure(self) -> TreewardError:
        status = self.process.wait()
        lines = self.log.read_text(errors="replace").strip().splitlines()
        ending = f"was ended by signal {-status}" if status < 0 else "stopped"
        last = lines[-1] if lines else "It gave no message."
        return TreewardError(f"The {self.role} server {ending}: {last} (Its log is {self.log}.)")


@dataclass
class LocalServers:
    servers: list[LocalServer]

    def addresses(self) -> dict[str, str]:
        """Role to `host:port`, once every server is ready. The first one to die ends the wait."""
        with selectors.DefaultSelector() as starting:
            for server in self.servers:
                if not server.address and server.process.stdout:
                    starting.register(server.process.stdout, selectors.EVENT_READ, server)
            while starting.get_map():
                for key, _ in starting.select():
                    starting.unregister(key.fileobj)
                    key.data.address = key.data.process.stdout.readline().strip()
                    if not key.data.address:
                        raise key.data.failure()
        for server in self.servers:
            if server.process.poll() is not None:
                raise server.failure()
        return {str(server.role): server.address for server in self.servers}


@contextmanager
def local_servers(
    roles: Iterable[Role], models: ModelsConfig, config: ServerConfig, logs: Path
) -> Iterator[LocalServers]:
    """Start one server for each role on free loopback ports, without waiting for the models to load."""
    config = replace(
        config, host="127.0.0.1", port=0, metrics_port=None if config.metrics_port is None else 0
    )
    logs.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        servers = [stack.enter_context(_running(role, models, config, logs)) for role in dict.fromkeys(roles)]
        try:
            yield LocalServers(servers)
        finally:
            for server in servers:
                server.process.terminate()


@contextmanager
def _running(role: Role, models: ModelsConfig, config: ServerConfig, logs: Path) -> Iterator[LocalServer]:
    log = logs / f"{role}.log"
    with log.open("a") as output:
        # In a session of its own, Ctrl-C reaches only the parent, which may need rewards to wind down.
        process = subprocess.Popen(
            child.command(role, models, config),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=output,
            text=True,
            start_new_session=True,
        )
    with process:
        try:
            yield LocalServer(role, process, log)
        finally:
            try:
                process.wait(_STOP_SECONDS)
            except subprocess.TimeoutExpired:
                process.kill()
