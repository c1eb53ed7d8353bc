"""What a server counts, and the Prometheus endpoint that shows it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import prometheus_client as prometheus

from entailment.errors import InputError
from reward_servers.serving.addresses import Address
from reward_servers.serving.config import ServerConfig
from reward_servers.serving.security import authorization, is_authorized


class Metrics:
    def __init__(self) -> None:
        self.registry = prometheus.CollectorRegistry()
        prometheus.ProcessCollector(registry=self.registry)
        shared: dict[str, Any] = {"namespace": "treeward_reward", "registry": self.registry}
        self.model = prometheus.Info("model", "The role and fingerprint served", **shared)
        self.requests = prometheus.Counter("requests", "Requests, by gRPC status", ["code"], **shared)
        self.request_seconds = prometheus.Histogram("request_seconds", "From request to reply", **shared)
        self.questions = prometheus.Counter(
            "questions", "Questions, by what answers them", ["source"], **shared
        )
        self.batch_questions = prometheus.Histogram(
            "batch_questions", "Questions in a batch", buckets=[2**n for n in range(12)], **shared
        )
        self.model_seconds = prometheus.Counter("model_seconds", "Time spent in the model", **shared)
        self.queue_questions = prometheus.Gauge(
            "queue_questions", "Questions waiting for the model", **shared
        )
        self.cache_bytes = prometheus.Gauge("cache_bytes", "Memory held by the cache", **shared)


@contextmanager
def exposed(metrics: Metrics, address: Address, config: ServerConfig) -> Iterator[Address]:
    """Serve the metrics over HTTP, with the server's own token and TLS, and yield the address taken."""
    try:
        # The library starts listening at once, so it shows an empty registry until the guard is in place.
        server, _ = prometheus.start_http_server(
            address.port, address.host, prometheus.CollectorRegistry(), config.tls_certificate, config.tls_key
        )
    except OSError as error:
        raise InputError(f"Cannot serve metrics on {address}: {error.strerror}.") from error
    with server:
        server.set_app(_guarded(prometheus.make_wsgi_app(metrics.registry), authorization()))
        try:
            yield Address(address.host, server.server_port)
        finally:
            server.shutdown()


def _guarded(app: Callable[..., Iterable[bytes]], expected: str | None) -> Callable[..., Iterable[bytes]]:
    def guard(environ: dict[str, Any], start_response: Callable[..., object]) -> Iterable[bytes]:
        if expected is None or is_authorized(environ.get("HTTP_AUTHORIZATION", ""), expected):
            return app(environ, start_response)
        start_response("401 Unauthorized", [("WWW-Authenticate", "Bearer")])
        return []

    return guard
