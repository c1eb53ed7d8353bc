"""Network addresses as people write them and as gRPC wants them."""

import socket
from collections.abc import Sequence
from ipaddress import ip_address
from typing import NamedTuple
from urllib.parse import urlsplit

from entailment.errors import InputError

DEFAULT_PORT = 50051


class Address(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def parse_addresses(text: str) -> list[Address]:
    return [_parse(part.strip()) for part in text.split(",")]


def _parse(text: str) -> Address:
    try:
        parts = urlsplit(f"//{text}")
        if parts.hostname and parts.netloc == text and parts.port != 0 and not set(text) & {" ", "@"}:
            return Address(parts.hostname, parts.port or DEFAULT_PORT)
    except ValueError:
        pass
    raise InputError(f"{text!r} is not a server's address: write host:port, or [host]:port for IPv6.")


def resolve(address: Address) -> list[Address]:
    """The numeric addresses of a name, or none if it does not resolve.

    IPv6 counts only where there is no IPv4, or a replica with both would get two shares of the traffic.
    """
    try:
        records = socket.getaddrinfo(address.host, address.port, type=socket.SOCK_STREAM)
    except (socket.gaierror, UnicodeError):
        return []
    hosts = sorted({str(record[4][0]) for record in records})
    return [Address(host, address.port) for host in [host for host in hosts if ":" not in host] or hosts]


def is_loopback(address: Address) -> bool:
    return ip_address(address.host).is_loopback


def grpc_target(addresses: Sequence[Address]) -> str:
    """One target for numeric addresses. It has one family, so IPv4 among IPv6 is written in mapped form."""
    if not any(":" in host for host, _ in addresses):
        return "ipv4:" + ",".join(map(str, addresses))
    mapped = (Address(host if ":" in host else f"::ffff:{host}", port) for host, port in addresses)
    return "ipv6:" + ",".join(map(str, mapped))
