"""The settings of a reward server and of its clients. The token is in neither: see `security`."""

from dataclasses import dataclass, field

from entailment.errors import require
from reward_servers.roles import Role
from reward_servers.serving.addresses import DEFAULT_PORT, parse_addresses


@dataclass(kw_only=True)
class ServerConfig:
    host: str = "127.0.0.1"
    """Anything but loopback needs a token."""
    port: int = DEFAULT_PORT
    """0 takes a free one."""
    threads: int = 1
    """Torch's threads."""
    batch_tokens: int = 8192
    """The most that the model is handed at once, estimated from the texts' lengths."""
    max_wait_ms: float = 20.0
    """The longest that an idle model waits for more callers to join a batch."""
    cache_megabytes: float = 64.0
    """0 turns the cache off."""
    max_queue: int = 8192
    """Questions waiting for the model. A request that would exceed it gets RESOURCE_EXHAUSTED."""
    max_questions: int = 256
    """The most questions that one request may hold."""
    max_characters: int = 8000
    """The most characters that the texts of one question may hold together."""
    drain_seconds: float = 25.0
    """How long accepted requests have to finish after SIGTERM."""
    tls_certificate: str | None = None
    tls_key: str | None = None
    """With the certificate, PEM files that turn TLS on."""
    metrics_port: int | None = None
    """Serves Prometheus metrics, with the same host, token and TLS. 0 takes a free port."""

    def __post_init__(self) -> None:
        require(self.host, "The server's host is empty: use 127.0.0.1, or 0.0.0.0 for every interface.")
        for name in ("port", "metrics_port"):
            port = getattr(self, name)
            require(
                port is None or 0 <= port <= 65535, f"The server's {name} must be 0 to 65535, not {port}."
            )
        _require_positive(self, "threads", "batch_tokens", "max_questions", "max_characters")
        for name in ("max_wait_ms", "cache_megabytes", "drain_seconds"):
            require(getattr(self, name) >= 0, f"The server's {name} must not be negative.")
        require(
            self.max_queue >= self.max_questions,
            f"max_queue ({self.max_queue}) must hold a request of max_questions ({self.max_questions}).",
        )
        require(
            bool(self.tls_certificate) == bool(self.tls_key), "TLS needs both tls_certificate and tls_key."
        )


@dataclass(kw_only=True)
class ClientConfig:
    addresses: dict[str, str] = field(default_factory=dict)
    """Role to `host:port[,host:port]`. Every address of a DNS name is a replica."""
    endpoints_file: str | None = None
    """The same mapping as JSON. It overrides `addresses`, and may change while the client runs."""
    refresh_seconds: float = 5.0
    """How often the endpoints file and DNS are read again."""
    deadline_seconds: float = 120.0
    """The longest that one request may take, with its retries."""
    ready_seconds: float = 600.0
    """The longest wait for the servers to load their models."""
    fingerprints: dict[str, str] = field(default_factory=dict)
    """Role to the only model that may answer. By default, the one that the replicas serve at first."""
    tls_ca: str | None = None
    """A PEM file of the authority that signed the servers' certificates. It turns TLS on."""
    tls_server_name: str | None = None
    """The name in those certificates. By default, the first host listed for the role."""

    def __post_init__(self) -> None:
        for role in (*self.addresses, *self.fingerprints):
            require_role(role)
        for addresses in self.addresses.values():
            parse_addresses(addresses)
        _require_positive(self, "refresh_seconds", "deadline_seconds", "ready_seconds")
        require(self.tls_ca or not self.tls_server_name, "tls_server_name has no effect without tls_ca.")


def require_role(name: str) -> None:
    require(name in list(Role), f"Unknown role {name!r}: use one of {', '.join(Role)}.")


def _require_positive(config: object, *names: str) -> None:
    for name in names:
        require(getattr(config, name) > 0, f"{name} must be positive, not {getattr(config, name)}.")
