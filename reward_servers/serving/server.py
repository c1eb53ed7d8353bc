"""A reward server's life: check the settings, load the model, listen, and drain."""

import asyncio
import faulthandler
import logging
import signal
from collections.abc import Callable
from contextlib import ExitStack

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from entailment.errors import InputError
from reward_servers.model_config import ModelsConfig
from reward_servers.roles import Role, RoleModel
from reward_servers.serving import rewards_pb2, rewards_pb2_grpc, security
from reward_servers.serving.addresses import Address, is_loopback
from reward_servers.serving.config import ServerConfig
from reward_servers.serving.contract import KEEPALIVE_MS
from reward_servers.serving.metrics import Metrics, exposed
from reward_servers.serving.services import HealthService, RoleService

log = logging.getLogger(__name__)

_EXIT_SECONDS = 2.0

OnReady = Callable[[Address], None]


def serve(role: Role, models: ModelsConfig, config: ServerConfig, on_ready: OnReady | None = None) -> None:
    """Serve the role's model until SIGTERM or Ctrl-C, then finish the requests already accepted."""
    server = Server(role, config)  # first, so that a bad setting is reported before the slow imports

    import torch

    from modeling.memory import keep_heap, release_heap
    from reward_servers.models.loading import load_model

    torch.set_num_threads(config.threads)
    log.info("Loading the %s model.", role)
    keep_heap()
    model = load_model(role, models)
    release_heap()  # of the fp32 weights that it was cast from
    server.run(model, on_ready)


class Server:
    def __init__(self, role: Role, config: ServerConfig) -> None:
        self._role = role
        self._config = config
        self._address = security.listening_address(config)
        self._credentials = security.server_credentials(config)
        if not (self._credentials or is_loopback(self._address)):
            log.warning("TLS is off: the token and the texts cross the network unencrypted.")

    def run(self, model: RoleModel, on_ready: OnReady | None = None) -> None:
        """Blocks until a signal arrives, and so needs the main thread."""
        metrics = Metrics()
        with ExitStack() as stack:
            stack.callback(faulthandler.cancel_dump_traceback_later)
            if self._config.metrics_port is not None:
                wanted = Address(self._address.host, self._config.metrics_port)
                log.info("Metrics are on %s.", stack.enter_context(exposed(metrics, wanted, self._config)))
            asyncio.run(self._serve(RoleService(self._role, model, self._config, metrics), on_ready))

    async def _serve(self, service: RoleService, on_ready: OnReady | None) -> None:
        server, address = self._bind()
        health_service = await _register(service, server)
        # The batcher runs on during the drain. If it ever crashed, callers would wait in vain: stop then too.
        stop = asyncio.Event()
        batching = asyncio.create_task(service.batcher.run())
        batching.add_done_callback(lambda _: stop.set())
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
        await server.start()
        log.info("Serving %s (model %s) on %s.", self._role, service.description.fingerprint, address)
        if on_ready:
            on_ready(address)
        await stop.wait()
        await health_service.enter_graceful_shutdown()
        log.info("Draining.")
        # A thread cannot be interrupted, so a model that never returns is shown and left behind.
        faulthandler.dump_traceback_later(self._config.drain_seconds + _EXIT_SECONDS, exit=True)
        await server.stop(self._config.drain_seconds)
        if not batching.cancel():
            batching.result()

    def _bind(self) -> tuple[grpc.aio.Server, Address]:
        # Four bytes to a character, and as much again, so that a request near the limits is told which
        # one it broke. gRPC itself turns away anything larger, unread.
        largest = 8 * self._config.max_questions * self._config.max_characters
        expected = security.authorization()
        server = grpc.aio.server(
            interceptors=[security.TokenCheck(expected)] if expected else None,
            options=[
                ("grpc.so_reuseport", 0),  # or a second server would silently share the port
                ("grpc.max_receive_message_length", min(max(largest, 2**22), 2**31 - 1)),
                ("grpc.http2.min_ping_interval_without_data_ms", KEEPALIVE_MS // 2),
            ],
        )
        try:
            if self._credentials:
                port = server.add_secure_port(str(self._address), self._credentials)
            else:
                port = server.add_insecure_port(str(self._address))
        except RuntimeError as error:
            raise InputError(
                f"Cannot listen on {self._address}: the port is taken, or the host is not this machine."
            ) from error
        return server, Address(self._address.host, port)


async def _register(service: RoleService, server: grpc.aio.Server) -> HealthService:
    contract = service.contract
    contract.register(service, server)
    rewards_pb2_grpc.add_ReplicaServicer_to_server(service, server)
    health_service = HealthService(
        [health.OVERALL_HEALTH, contract.service_name, contract.health_name(service.description.fingerprint)]
    )
    for name in health_service.names:
        await health_service.set(name, health_pb2.HealthCheckResponse.SERVING)
    health_pb2_grpc.add_HealthServicer_to_server(health_service, server)
    replica = rewards_pb2.DESCRIPTOR.services_by_name["Replica"].full_name
    reflection.enable_server_reflection(
        [contract.service_name, replica, health.SERVICE_NAME, reflection.SERVICE_NAME], server
    )
    return health_service
