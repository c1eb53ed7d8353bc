"""Each role's gRPC service, and its questions and answers as protobuf messages."""

import math
from collections.abc import Sequence
from typing import Any

import grpc
from google.protobuf.message_factory import GetMessageClass

from entailment.errors import require
from reward_servers.roles import Question, Role
from reward_servers.serving import rewards_pb2, rewards_pb2_grpc

KEEPALIVE_MS = 10_000
"""How often a client pings a silent server, and how long it waits for the reply."""


class Contract:
    """Everything is read from `rewards.proto`, where a role's service bears its name."""

    def __init__(self, role: Role) -> None:
        self._service = rewards_pb2.DESCRIPTOR.services_by_name[role.capitalize()]
        method = self._service.methods_by_name["Ask"]
        self._request = GetMessageClass(method.input_type)
        self._reply = GetMessageClass(method.output_type)
        self._answer = GetMessageClass(method.output_type.fields_by_name["answers"].message_type)
        self._texts = [
            field.name for field in method.input_type.fields_by_name["questions"].message_type.fields
        ]
        self.service_name: str = self._service.full_name

    def health_name(self, fingerprint: str) -> str:
        """Healthy only on replicas of this role and model, so a balancer that watches it skips all others."""
        return f"{self.service_name}/{fingerprint}"

    def stub(self, channel: grpc.Channel) -> Any:
        return getattr(rewards_pb2_grpc, f"{self._service.name}Stub")(channel)

    def register(self, servicer: object, server: grpc.aio.Server) -> None:
        getattr(rewards_pb2_grpc, f"add_{self._service.name}Servicer_to_server")(servicer, server)

    def request(self, questions: Sequence[Question], fingerprint: str) -> Any:
        if self._request is rewards_pb2.StepRequest:
            fields = [{"premises": question[:-1], "conclusion": question[-1]} for question in questions]
        else:
            fields = [dict(zip(self._texts, question, strict=True)) for question in questions]
        return self._request(questions=fields, fingerprint=fingerprint)

    def questions(self, request: Any) -> list[Question]:
        if self._request is rewards_pb2.StepRequest:
            return [(*step.premises, step.conclusion) for step in request.questions]
        return [tuple(getattr(question, name) for name in self._texts) for question in request.questions]

    def encode(self, answer: Any) -> bytes:
        """A model's answer in the compact form that is cached. An unusable one raises ValueError."""
        (field,) = self._answer.DESCRIPTOR.fields
        message = self._answer(**{field.name: answer})
        _value(message)
        return message.SerializeToString()

    def reply(self, encoded: Sequence[bytes]) -> Any:
        return self._reply(answers=[self._answer.FromString(answer) for answer in encoded])

    def answers(self, reply: Any, expected: int) -> list[Any]:
        """The answers as plain values. An unusable reply raises ValueError."""
        if len(reply.answers) != expected:
            raise ValueError(f"{len(reply.answers)} answers came for {expected} questions")
        return [_value(answer) for answer in reply.answers]


def _value(answer: Any) -> list[str] | list[float] | float:
    if isinstance(answer, rewards_pb2.Chunks):
        return list(answer.chunks)
    if isinstance(answer, rewards_pb2.Vector):
        if answer.values and all(map(math.isfinite, values := list(answer.values))):
            return values
    elif answer.HasField("value") and math.isfinite(answer.value):
        return answer.value
    raise ValueError("an answer is missing or not finite")


def check_limits(questions: Sequence[Question], limits: rewards_pb2.Description) -> None:
    require(
        len(questions) <= limits.max_questions,
        f"The request holds {len(questions)} questions, and max_questions is {limits.max_questions}.",
    )
    longest = max((sum(map(len, question)) for question in questions), default=0)
    require(
        longest <= limits.max_characters,
        f"A question holds {longest} characters, and max_characters is {limits.max_characters}.",
    )
