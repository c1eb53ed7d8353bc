"""One role's replicas as a client sees them: a set that changes, serving a model that must not."""

import threading
import time
import weakref
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

import grpc

from entailment.errors import require
from reward_servers.roles import Question, Role
from reward_servers.serving import rewards_pb2, rewards_pb2_grpc
from reward_servers.serving.addresses import Address, resolve
from reward_servers.serving.channels import Channels
from reward_servers.serving.config import ClientConfig
from reward_servers.serving.contract import Contract, check_limits
from reward_servers.serving.endpoints import Endpoints

_DESCRIBE_SECONDS = 5.0
"""How long a replica that does not answer may hold up the first contact with its peers."""


class NotReady(Exception):
    """No replica can be called yet."""


@dataclass(frozen=True)
class _Link:
    addresses: list[Address]
    stub: Any
    description: rewards_pb2.Description


class Replicas:
    def __init__(self, role: Role, config: ClientConfig, endpoints: Endpoints, channels: Channels) -> None:
        self.role = role
        self.listed = endpoints.of(role)
        self._config = config
        self._endpoints = endpoints
        self._channels = channels
        self._contract = Contract(role)
        self._lock = threading.Lock()
        self._link: _Link | None = None
        self._closers: list[weakref.finalize] = []
        self._refresh_at = 0.0

    def ask(self, questions: Sequence[Question], deadline: float) -> list[Any]:
        """One request, for as many of the first questions as the servers take at once."""
        link = self._current(deadline)
        questions = questions[: link.description.max_questions]
        check_limits(questions, link.description)
        request = self._contract.request(questions, link.description.fingerprint)
        reply = link.stub.Ask(request, timeout=deadline - time.monotonic(), metadata=self._channels.metadata)
        return self._contract.answers(reply, len(questions))

    @property
    def fingerprint(self) -> str:
        """Of the only model accepted, or empty while that is unknown."""
        return (
            self._link.description.fingerprint if self._link else self._config.fingerprints.get(self.role, "")
        )

    def close(self) -> None:
        for closer in self._closers:
            closer()

    def _current(self, deadline: float) -> _Link:
        if self._link and time.monotonic() < self._refresh_at:
            return self._link
        # While one thread reads DNS, the others carry on with the replicas that they know.
        if self._lock.acquire(timeout=0 if self._link else max(deadline - time.monotonic(), 0)):
            try:
                self._refresh(deadline)
            finally:
                self._lock.release()
        if self._link is None:
            raise NotReady("no replica has answered")
        return self._link

    def _refresh(self, deadline: float) -> None:
        self._refresh_at = time.monotonic() + self._config.refresh_seconds
        self.listed = self._endpoints.of(self.role) or self.listed
        require(self.listed or self._config.endpoints_file, "no address is set for it")
        addresses = sorted({numeric for address in self.listed for numeric in resolve(address)})
        if self._link and addresses in ([], self._link.addresses):
            return
        if not addresses:
            raise NotReady("the name does not resolve" if self.listed else "the endpoints file omits it")
        description = self._link.description if self._link else self._agree(self._survey(addresses, deadline))
        health_name = self._contract.health_name(description.fingerprint)
        channel = self._channels.balanced(addresses, self.listed[0].host, health_name)
        self._link = _Link(addresses, self._contract.stub(channel), description)
        # Closing a channel cancels its calls, so one that is replaced stays open until the last lets go.
        self._closers = [closer for closer in self._closers if closer.alive]
        self._closers.append(weakref.finalize(self._link, channel.close))

    def _survey(self, addresses: list[Address], deadline: float) -> dict[Address, rewards_pb2.Description]:
        """What each replica that is up says it serves. If none is, the most telling error is raised."""
        timeout = min(deadline - time.monotonic(), _DESCRIBE_SECONDS)
        with ExitStack() as stack:
            calls = {}
            for address in addresses:
                channel = stack.enter_context(self._channels.direct(address, self.listed[0].host))
                calls[address] = rewards_pb2_grpc.ReplicaStub(channel).Describe.future(
                    rewards_pb2.DescribeRequest(), timeout=timeout, metadata=self._channels.metadata
                )
            if found := {address: call.result() for address, call in calls.items() if not call.exception()}:
                return found
        raise min(calls.values(), key=lambda call: call.code() != grpc.StatusCode.UNAUTHENTICATED)

    def _agree(self, found: dict[Address, rewards_pb2.Description]) -> rewards_pb2.Description:
        served = "; ".join(f"{at} serves {its.role} model {its.fingerprint}" for at, its in found.items())
        usable = [its for its in found.values() if its.role == self.role]
        require(usable, served)
        if self.fingerprint:
            usable = [its for its in usable if its.fingerprint == self.fingerprint]
            if not usable:
                raise NotReady(served)
        require(len({its.fingerprint for its in usable}) == 1, f"the replicas disagree: {served}")
        return rewards_pb2.Description(
            role=self.role,
            fingerprint=usable[0].fingerprint,
            max_questions=min(its.max_questions for its in usable),
            max_characters=min(its.max_characters for its in usable),
        )
