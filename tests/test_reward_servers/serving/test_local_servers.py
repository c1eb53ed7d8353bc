import subprocess
import sys
import time

import psutil
import pytest
from toy_server import until

from cluster.servers.pool import local_servers
from entailment.errors import TreewardError
from reward_servers.model_config import ModelsConfig
from reward_servers.roles import Role
from reward_servers.serving.config import ServerConfig

RULES = ModelsConfig(chunker="rules")


def test_a_local_server_answers_on_loopback_idles_is_replaced_and_stops(tmp_path, connect, monkeypatch):
    (tmp_path / "reward_servers.py").write_text("raise ImportError('the working directory was searched')")
    monkeypatch.chdir(tmp_path)
    with local_servers([Role.CHUNKER] * 2, RULES, ServerConfig(host="192.0.2.1"), tmp_path / "logs") as local:
        (server,) = local.running[Role.CHUNKER]
        addresses = local.addresses()
        assert addresses == local.addresses() and addresses["chunker"].startswith("127.0.0.1:")
        (chunks,) = connect(addresses=addresses).ask(Role.CHUNKER, [("the sun is a kind of star",)])
        assert len(chunks) > 1 and " ".join(chunks) == "the sun is a kind of star"
        process = psutil.Process(server.process.pid)
        before = sum(process.cpu_times()[:2])
        time.sleep(1)
        assert sum(process.cpu_times()[:2]) - before < 0.2
        process.kill()
        assert (
            connect(addresses=addresses).ask(Role.CHUNKER, [("a new sentence",)])
            and local.addresses() == addresses
        )
        process = psutil.Process(server.process.pid)
    assert not process.is_running()
    assert "Draining." in (tmp_path / "logs" / "chunker.log").read_text()


def test_a_server_that_dies_at_the_start_is_quoted(tmp_path):
    config = ServerConfig(tls_certificate="absent.pem", tls_key="absent.key")
    with (
        local_servers([Role.CHUNKER], RULES, config, tmp_path) as local,
        pytest.raises(TreewardError, match=r"chunker server stopped: absent\.pem and absent\.key must be"),
    ):
        local.addresses()


def test_no_server_outlives_a_killed_parent(tmp_path):
    # The parent never asks for addresses, and its server is stopped by nothing but the parent's end.
    code = """
import sys, pathlib
from cluster.servers.pool import *
logs = pathlib.Path(sys.argv[1])
with local_servers([Role.CHUNKER], ModelsConfig(chunker="rules"), ServerConfig(), logs) as local:
    print(local.running[Role.CHUNKER][0].process.pid, flush=True)
    input()
"""
    with subprocess.Popen(
        [sys.executable, "-c", code, tmp_path], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as parent:
        server = psutil.Process(int(parent.stdout.readline()))
        parent.kill()
    until(lambda: has_ended(server))
    assert "Traceback" not in (tmp_path / "chunker.log").read_text()


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
