"""Who may call a server: the bearer token, and the files that TLS needs."""

import hmac
import os
import ssl
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

import grpc

from entailment.errors import InputError, require
from reward_servers.serving.addresses import Address, is_loopback, resolve
from reward_servers.serving.config import ServerConfig

TOKEN_VARIABLE = "TREEWARD_REWARD_TOKEN"
MIN_TOKEN_LENGTH = 16


def authorization() -> str | None:
    """The `authorization` header that the environment's token makes, if there is one."""
    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    if not token:
        return None
    require(
        len(token) >= MIN_TOKEN_LENGTH and token.isascii() and token.isprintable(),
        f"{TOKEN_VARIABLE} must be at least {MIN_TOKEN_LENGTH} printable ASCII characters: "
        "`openssl rand -hex 32` makes one.",
    )
    return f"Bearer {token}"


def is_authorized(presented: str, expected: str) -> bool:
    return hmac.compare_digest(presented.encode(), expected.encode())


def listening_address(config: ServerConfig) -> Address:
    """Where the server may listen. It is numeric, so that what is checked here is what gets bound."""
    addresses = resolve(Address(config.host, config.port))
    require(addresses, f"The server's host {config.host!r} does not resolve.")
    require(
        authorization() or is_loopback(addresses[0]),
        f"Other machines can reach {config.host}, so the server needs a token: set {TOKEN_VARIABLE} to "
        "the same secret here and on the clients.",
    )
    return addresses[0]


def server_credentials(config: ServerConfig) -> grpc.ServerCredentials | None:
    if not (config.tls_certificate and config.tls_key):
        return None
    try:
        # gRPC would report a bad file as a failure to bind. The password stops OpenSSL from prompting.
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(config.tls_certificate, config.tls_key, "")
    except OSError as error:
        raise InputError(
            f"{config.tls_certificate} and {config.tls_key} must be a PEM certificate and its unencrypted "
            f"key. ({error})"
        ) from error
    pair = (Path(config.tls_key).read_bytes(), Path(config.tls_certificate).read_bytes())
    return grpc.ssl_server_credentials([pair])


def channel_credentials(ca: str | None) -> grpc.ChannelCredentials | None:
    if not ca:
        return None
    try:
        ssl.create_default_context(cafile=ca)
    except OSError as error:
        raise InputError(f"tls_ca must be a PEM certificate, and {ca} is not. ({error})") from error
    return grpc.ssl_channel_credentials(Path(ca).read_bytes())


class TokenCheck(grpc.aio.ServerInterceptor):
    """Guards every service but health, whose callers (balancers and probes) cannot send a token."""

    def __init__(self, expected: str) -> None:
        self._expected = expected

    async def intercept_service(self, continuation: Callable[[Any], Awaitable[Any]], details: Any) -> Any:
        presented = dict(details.invocation_metadata).get("authorization", "")
        if details.method.startswith("/grpc.health.v1.Health/") or is_authorized(presented, self._expected):
            return await continuation(details)
        # A streaming handler refuses without reading the request.
        return grpc.stream_stream_rpc_method_handler(_refuse)


async def _refuse(requests: Any, context: grpc.aio.ServicerContext) -> None:
    await context.abort(grpc.StatusCode.UNAUTHENTICATED, f"{TOKEN_VARIABLE} must hold this server's token.")
