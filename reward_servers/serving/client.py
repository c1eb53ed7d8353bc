"""The role models, reached over gRPC."""

import random
import threading
import time
from collections.abc import Iterable, Sequence
from typing import Any, Self

import grpc

from entailment.errors import InputError
from reward_servers.roles import Models, Question, RewardUnavailable, Role
from reward_servers.serving.channels import Channels
from reward_servers.serving.config import ClientConfig
from reward_servers.serving.endpoints import Endpoints
from reward_servers.serving.replicas import NotReady, Replicas

_TRANSIENT = {
    grpc.StatusCode.RESOURCE_EXHAUSTED,
    grpc.StatusCode.UNAVAILABLE,
    grpc.StatusCode.CANCELLED,  # by a server whose time to drain ran out
    grpc.StatusCode.DEADLINE_EXCEEDED,  # of first contact, which has a shorter deadline than the request
}
_FIRST_PAUSE, _LONGEST_PAUSE = 0.02, 1.0


class RewardClient(Models):
    """Safe to share between threads. It connects to a role when that role is first needed."""

    def __init__(self, config: ClientConfig) -> None:
        self._config = config
        endpoints, channels = Endpoints(config), Channels(config)
        self._replicas = {role: Replicas(role, config, endpoints, channels) for role in Role}
        self._closed = threading.Event()
        self._jitter = random.Random()  # its own, so that retries leave a seeded run's draws alone

    def ask(self, role: Role, questions: Sequence[Question]) -> list[Any]:
        distinct = list(dict.fromkeys(map(tuple, questions)))
        answers: list[Any] = []
        # One request at a time, so that the server's batches do not depend on which arrives first.
        while len(answers) < len(distinct):
            deadline = time.monotonic() + self._config.deadline_seconds
            answers += self._request(self._replicas[role], distinct[len(answers) :], deadline)
        answer_to = dict(zip(distinct, answers, strict=True))
        return [answer_to[tuple(question)] for question in questions]

    def wait_until_ready(self, roles: Iterable[Role]) -> dict[str, str]:
        """Wait for a replica of each role, and return their models as `ClientConfig.fingerprints`."""
        deadline = time.monotonic() + self._config.ready_seconds
        fingerprints = {}
        for role in roles:
            self._request(self._replicas[role], [], deadline)
            fingerprints[str(role)] = self._replicas[role].fingerprint
        return fingerprints

    def close(self) -> None:
        """Calls in flight on other threads raise `RewardUnavailable`."""
        self._closed.set()
        for replicas in self._replicas.values():
            replicas.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _request(self, replicas: Replicas, questions: Sequence[Question], deadline: float) -> list[Any]:
        """gRPC retries a failed replica's calls at once. This loop outlasts full queues and restarts."""
        pause = _FIRST_PAUSE
        while not self._closed.is_set():
            try:
                return replicas.ask(questions, deadline)
            except (InputError, ValueError) as error:
                raise _unavailable(replicas, str(error)) from error
            except NotReady as error:
                cause = str(error)
            except grpc.RpcError as error:
                cause = f"{error.code().name}: {error.details()}"
                if error.code() not in _TRANSIENT:
                    raise _unavailable(replicas, cause) from error
            # Giving up before the last moment reports the real cause, and not a last attempt's timeout.
            if time.monotonic() + 2 * pause >= deadline:
                raise _unavailable(replicas, f"no answer in time ({cause})")
            self._closed.wait(pause * self._jitter.uniform(0.5, 1))
            pause = min(2 * pause, _LONGEST_PAUSE)
        raise _unavailable(replicas, "the client is closed")


def _unavailable(replicas: Replicas, cause: str) -> RewardUnavailable:
    where = f" at {','.join(map(str, replicas.listed))}" if replicas.listed else ""
    model = f" (model {replicas.fingerprint})" if replicas.fingerprint else ""
    return RewardUnavailable(f"The {replicas.role} server{where}{model} failed: {cause.rstrip('.')}.")
