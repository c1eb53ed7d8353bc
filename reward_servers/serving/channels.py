"""gRPC channels to reward servers, with balancing, retries and health checks left to gRPC."""

import json
from collections.abc import Sequence
from typing import Any

import grpc

from reward_servers.serving import security
from reward_servers.serving.addresses import Address, grpc_target
from reward_servers.serving.config import ClientConfig
from reward_servers.serving.contract import KEEPALIVE_MS

_RETRY_POLICY = {
    "maxAttempts": 4,
    "initialBackoff": "0.02s",
    "maxBackoff": "0.2s",
    "backoffMultiplier": 2,
    "retryableStatusCodes": ["UNAVAILABLE"],
}


def _options() -> list[tuple[str, Any]]:
    return [
        (
            "grpc.enable_http_proxy",
            0,
        ),  # a proxy meant for downloads must not get the token, or loopback calls
        ("grpc.max_receive_message_length", -1),
        # A replica that starts late joins within a second; gRPC's own backoff grows to two minutes.
        ("grpc.initial_reconnect_backoff_ms", 100),
        ("grpc.max_reconnect_backoff_ms", 1000),
        # A machine that freezes or vanishes closes no connection. Pings find out, and its calls are retried.
        ("grpc.keepalive_time_ms", KEEPALIVE_MS),
        ("grpc.keepalive_timeout_ms", KEEPALIVE_MS),
        ("grpc.http2.ping_timeout_ms", KEEPALIVE_MS),
        ("grpc.http2.max_pings_without_data", 0),
    ]


class Channels:
    def __init__(self, config: ClientConfig) -> None:
        self._credentials = security.channel_credentials(config.tls_ca)
        self._server_name = config.tls_server_name
        header = security.authorization()
        self.metadata = (("authorization", header),) if header else None

    def direct(self, address: Address, host: str) -> grpc.Channel:
        """To one replica, whatever it serves. `host` is the name that its certificate should bear."""
        return self._open([address], host, {})

    def balanced(self, addresses: Sequence[Address], host: str, health_name: str) -> grpc.Channel:
        """To those of the replicas that report `health_name` as serving."""
        service_config = {
            "loadBalancingConfig": [{"round_robin": {}}],
            "healthCheckConfig": {"serviceName": health_name},
            "methodConfig": [{"name": [{}], "retryPolicy": _RETRY_POLICY}],
        }
        return self._open(addresses, host, service_config)

    def _open(self, addresses: Sequence[Address], host: str, service_config: dict[str, Any]) -> grpc.Channel:
        options = [*_options(), ("grpc.service_config", json.dumps(service_config))]
        if self._credentials is None:
            return grpc.insecure_channel(grpc_target(addresses), options)
        options.append(("grpc.default_authority", self._server_name or host))
        return grpc.secure_channel(grpc_target(addresses), self._credentials, options)
