"""Work that Ray places on a role's nodes: a reward server, or one long call."""

import os
import secrets
import sys
from collections.abc import Callable
from contextlib import redirect_stderr, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import ray
from ray.exceptions import RayError, RayTaskError

from cluster.placement import ResourceRequest
from cluster.servers.replica import Replica
from cluster.waiting import Stalled, cause_of, gathered, result_of
from entailment.errors import TreewardError
from reward_servers.model_config import ModelsConfig
from reward_servers.roles import Role
from reward_servers.serving.config import ServerConfig
from reward_servers.serving.security import TOKEN_VARIABLE

PORTS = range(20000, 30000)
"""The servers' ports lie above those of Ray's workers, and below those that Linux hands out at random."""
ATTEMPTS, CHECKPOINT_SECONDS = 5, 120

Result = TypeVar("Result")


class HostedReplica:
    """A `Replica` inside a Ray actor, which Ray starts again if it or its node is lost."""

    def __init__(
        self,
        request: ResourceRequest,
        spread: bool,
        patience: float,
        role: Role,
        models: ModelsConfig,
        config: ServerConfig,
        log: Path,
    ) -> None:
        # The token goes as an argument: a runtime environment would show in Ray's logs and dashboard.
        token = os.environ[TOKEN_VARIABLE] = os.environ.get(TOKEN_VARIABLE) or secrets.token_hex(32)
        host = ray.remote(_Host).options(**request.options, max_restarts=-1, max_task_retries=-1)
        self._host = host.remote(
            token, spread, role, models, replace(config, port=secrets.choice(PORTS)), log
        )
        self._who, self._patience = f"{role} server's node", patience

    def address(self, seconds: float) -> str:
        return gathered([self._host.address.remote(seconds)], self._who, self._patience)[0]

    def stop(self) -> None:
        ray.kill(self._host)  # The server, a child of that actor, ends when its pipe closes.

    def join(self) -> None:
        pass


class _Host(Replica):
    def __init__(
        self, token: str, spread: bool, role: Role, models: ModelsConfig, config: ServerConfig, log: Path
    ) -> None:
        os.environ[TOKEN_VARIABLE] = token
        super().__init__(
            role, models, replace(config, host=ray.util.get_node_ip_address()) if spread else config, log
        )


def call_on[Result](
    request: ResourceRequest, log: Path, patience: float, function: Callable[..., Result], *arguments: Any
) -> Result:
    """Run a resumable function on the role's node, with its messages shown here. It is repeated if killed."""
    log.parent.mkdir(parents=True, exist_ok=True)
    log.touch()
    task = ray.remote(max_calls=1, max_retries=ATTEMPTS, **request.options)(_logged)
    with log.open(encoding="utf-8", errors="replace") as messages:
        messages.seek(0, os.SEEK_END)
        call = task.remote(log, max(1, int(request.cpus)), function, arguments)
        try:
            silent = 0
            while not ray.wait([call], timeout=1)[0]:
                print(news := messages.read(), end="", file=sys.stderr, flush=True)
                if (silent := 0 if news else silent + 1) > patience:
                    ray.cancel(call, force=True)
                    raise Stalled(
                        f"The {request.role} made no progress for {silent} seconds (cluster.stall_seconds)."
                    )
            return result_of(call)
        except KeyboardInterrupt:
            ray.cancel(call)  # This interrupts the function, which then saves a checkpoint.
            with suppress(RayError):
                ray.get(call, timeout=CHECKPOINT_SECONDS)
            raise
        except RayTaskError:
            raise
        except RayError as error:
            raise TreewardError(f"The {request.role} failed: {cause_of(error)}") from error
        finally:
            print(messages.read(), end="", file=sys.stderr, flush=True)


def _logged[Result](
    log: Path, threads: int, function: Callable[..., Result], arguments: tuple[Any, ...]
) -> Result:
    import torch

    torch.set_num_threads(threads)
    with log.open("a", encoding="utf-8") as output, redirect_stderr(output):
        return function(*arguments)
