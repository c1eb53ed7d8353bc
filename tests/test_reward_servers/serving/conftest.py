import socket
from contextlib import ExitStack

import pytest
from toy_server import PATIENCE, ToyServer

from reward_servers.serving.client import RewardClient
from reward_servers.serving.config import ClientConfig
from reward_servers.serving.security import TOKEN_VARIABLE


@pytest.fixture(autouse=True)
def no_token(monkeypatch):
    monkeypatch.delenv(TOKEN_VARIABLE, raising=False)


@pytest.fixture
def cleanup():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def start(tmp_path_factory, cleanup):
    """Starts a toy server in a process of its own."""

    def start(**settings):
        server = ToyServer(tmp_path_factory.mktemp("server"), **settings)
        cleanup.callback(server.stop)
        return server

    return start


@pytest.fixture
def connect(cleanup):
    """Makes a client of the given replicas of `nli`."""

    def connect(*addresses, **settings):
        defaults = {
            "addresses": {"nli": ",".join(addresses)} if addresses else {},
            "deadline_seconds": PATIENCE,
            "ready_seconds": PATIENCE,
            "refresh_seconds": 0.05,
        }
        return cleanup.enter_context(RewardClient(ClientConfig(**defaults | settings)))

    return connect


@pytest.fixture
def silent_socket():
    """Holds a loopback port, and refuses connections until a test makes it listen."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held
