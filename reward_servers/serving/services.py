"""The handlers behind a server's gRPC methods."""

import logging
import time
from typing import Any

import grpc
from grpc_health.v1 import health

from entailment.errors import InputError
from reward_servers.roles import Question, Role, RoleModel
from reward_servers.serving import rewards_pb2
from reward_servers.serving.batcher import Batcher, ModelFailure, Overloaded
from reward_servers.serving.config import ServerConfig
from reward_servers.serving.contract import Contract, check_limits
from reward_servers.serving.metrics import Metrics

log = logging.getLogger(__name__)


class OtherModel(Exception):
    """The request is meant for a replica with another fingerprint."""


_STATUS = {
    InputError: grpc.StatusCode.INVALID_ARGUMENT,
    Overloaded: grpc.StatusCode.RESOURCE_EXHAUSTED,
    ModelFailure: grpc.StatusCode.INTERNAL,
    OtherModel: grpc.StatusCode.UNAVAILABLE,  # the status that gRPC retries on the next replica
}
_MAX_DETAILS = 500
"""A status message travels in a header, and gRPC replaces oversized headers with an error of its own."""


class RoleService:
    """Implements the role's own service and `Replica`."""

    def __init__(self, role: Role, model: RoleModel, config: ServerConfig, metrics: Metrics) -> None:
        self.contract = Contract(role)
        self.description = rewards_pb2.Description(
            role=role,
            fingerprint=model.fingerprint,
            max_questions=config.max_questions,
            max_characters=config.max_characters,
        )
        self.batcher = Batcher(self._answer, config, metrics)
        self._model = model
        self._metrics = metrics
        metrics.model.info({"role": role, "fingerprint": self.description.fingerprint})

    async def Describe(self, request: Any, context: grpc.aio.ServicerContext) -> rewards_pb2.Description:
        return self.description

    async def Ask(self, request: Any, context: grpc.aio.ServicerContext) -> Any:
        started = time.monotonic()
        status = grpc.StatusCode.CANCELLED
        try:
            if request.fingerprint not in ("", self.description.fingerprint):
                raise OtherModel(f"This replica serves another model, {self.description.fingerprint}.")
            questions = self.contract.questions(request)
            check_limits(questions, self.description)
            reply = self.contract.reply(await self.batcher.ask(questions))
            status = grpc.StatusCode.OK
            return reply
        except tuple(_STATUS) as error:
            status = _STATUS[type(error)]
            await context.abort(status, str(error)[:_MAX_DETAILS])
        finally:
            self._metrics.requests.labels(status.name).inc()
            self._metrics.request_seconds.observe(time.monotonic() - started)

    def _answer(self, questions: list[Question]) -> list[bytes]:
        return [
            self.contract.encode(answer) for _, answer in zip(questions, self._model(questions), strict=True)
        ]


class HealthService(health.aio.HealthServicer):
    """Tells the operator of a refused replica why it gets no traffic."""

    def __init__(self, names: list[str]) -> None:
        super().__init__()
        self.names = names

    async def Watch(self, request: Any, context: grpc.aio.ServicerContext) -> None:
        if request.service not in self.names:
            log.warning(
                "A client wants %.200r, and so refuses this replica of %s.", request.service, self.names[-1]
            )
        await super().Watch(request, context)
