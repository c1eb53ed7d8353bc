"""One reward server in a child process, started again whenever it is killed."""

import socket
import subprocess
import threading
from dataclasses import replace
from pathlib import Path

from reward_servers.model_config import ModelsConfig
from reward_servers.roles import RewardUnavailable, Role
from reward_servers.serving import child
from reward_servers.serving.addresses import parse_addresses
from reward_servers.serving.config import ServerConfig

STOP_SECONDS = 5.0
STARTS = 5
"""A server is given up after so many starts in a row are killed early, as when memory is short."""


class Replica:
    """A restarted server keeps its port if it can, so that calls in flight just wait for the next process."""

    def __init__(self, role: Role, models: ModelsConfig, config: ServerConfig, log: Path) -> None:
        self._role, self._models, self._config, self._log = role, models, config, log
        self._address, self._failure, self._stopping = "", "", False
        self._known, self._lock = threading.Event(), threading.Lock()
        log.parent.mkdir(parents=True, exist_ok=True)
        self.process = self._start()
        self._keeper = threading.Thread(target=self._keep, daemon=True)
        self._keeper.start()

    def address(self, seconds: float) -> str:
        """`host:port`, or nothing if the server is not yet ready after this long."""
        self._known.wait(seconds)
        if self._failure:
            raise RewardUnavailable(self._failure)
        return self._address

    def stop(self) -> None:
        with self._lock:
            self._stopping = True
            self.process.terminate()

    def join(self) -> None:
        self._keeper.join(STOP_SECONDS)
        self.process.kill()
        self._keeper.join()

    def _start(self) -> subprocess.Popen[str]:
        config = self._config if _is_free(self._config) else replace(self._config, port=0)
        with self._log.open("a") as output:
            # In a session of its own, Ctrl-C reaches only the parent, which may need rewards to wind down.
            return subprocess.Popen(
                child.command(self._role, self._models, config),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=output,
                text=True,
                start_new_session=True,
            )

    def _keep(self) -> None:
        silent = 0
        while True:
            with self.process as process:
                assert process.stdout
                if address := process.stdout.readline().strip():
                    self._config = replace(self._config, port=parse_addresses(address)[0].port)
                    self._address = address
                    self._known.set()
                status = process.wait()
            silent = 0 if address else silent + 1
            with self._lock:
                if self._stopping:
                    return None
                if silent == STARTS or (silent and status >= 0):
                    return self._give_up(status)
                self.process = self._start()

    def _give_up(self, status: int) -> None:
        lines = self._log.read_text(errors="replace").strip().splitlines()
        ending = f"was ended by signal {-status}" if status < 0 else "stopped"
        last = lines[-1] if lines else "It gave no message."
        self._failure = f"The {self._role} server {ending}: {last} (Its log is {self._log}.)"
        self._known.set()


def _is_free(config: ServerConfig) -> bool:
    try:
        with socket.create_server((config.host, config.port)):
            return True
    except OSError:
        return False
