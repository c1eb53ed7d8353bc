import json
import signal
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count

import grpc
import psutil
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from toy_server import PATIENCE, pairs, scores, until

from reward_servers.roles import RewardUnavailable, Role
from reward_servers.serving import channels


@contextmanager
def load(client, callers=8):
    """Keeps callers asking new questions, and fails if one of them gets an error or a wrong answer."""
    stop, numbers = threading.Event(), count()

    def call():
        while not stop.wait(0.005):
            questions = pairs(2, f"load {next(numbers)}")
            assert client.ask(Role.NLI, questions) == scores(questions)

    with ThreadPoolExecutor(callers) as threads:
        running = [threads.submit(call) for _ in range(callers)]
        try:
            yield
        finally:
            stop.set()
        for caller in running:
            caller.result()


def gets_traffic(server, batches=5):
    wanted = len(server.batches) + batches
    until(lambda: len(server.batches) >= wanted)


def traps_a_call(server):
    """Stall the server with a call inside it."""
    server.hold()
    until(lambda: server.metric("queue_questions") > 0)


def is_passed_over(server, client):
    """Probes with empty requests, which a stalled model does not hold up."""
    before = server.metric("requests_total", code="OK")
    client.wait_until_ready([Role.NLI] * 4)
    return server.metric("requests_total", code="OK") == before


def list_replicas(file, *servers):
    file.write_text(json.dumps({"nli": ",".join(server.address for server in servers)}))


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGSTOP], ids=["killed", "frozen"])
def test_no_call_is_lost_with_a_replica_under_load(start, connect, monkeypatch, blow):
    if blow == signal.SIGSTOP:
        monkeypatch.setattr(channels, "KEEPALIVE_MS", 1000)
    doomed, survivor = start(metrics_port=0, batch_tokens=1), start()
    with load(connect(doomed.address, survivor.address)):
        gets_traffic(doomed)
        gets_traffic(survivor)
        traps_a_call(doomed)
        doomed.process.send_signal(blow)
        gets_traffic(survivor, 30)


def test_replicas_join_and_leave_by_the_endpoints_file(start, connect, tmp_path, caplog):
    old, new, file = start(metrics_port=0, batch_tokens=1), start(), tmp_path / "endpoints.json"
    list_replicas(file, old)
    client = connect(endpoints_file=str(file))
    with load(client):
        gets_traffic(old)
        file.write_text('{"nli": "half an ed')
        until(lambda: "last good contents" in caplog.text)
        gets_traffic(old)
        list_replicas(file, old, new)
        gets_traffic(new)
        gets_traffic(old)
    old.hold()
    with ThreadPoolExecutor() as threads:
        calls = [threads.submit(client.ask, Role.NLI, pairs(2, f"held {n}")) for n in range(2)]
        until(lambda: old.metric("queue_questions") > 0)
        list_replicas(file, new)
        until(lambda: is_passed_over(old, client))
        old.release()
        assert [call.result() for call in calls] == [scores(pairs(2, f"held {n}")) for n in range(2)]
    before = old.batches
    with load(client):
        gets_traffic(new, 20)
    assert old.batches == before
    until(
        lambda: all(
            c.status != psutil.CONN_ESTABLISHED for c in psutil.Process(old.process.pid).net_connections()
        )
    )


def test_a_replica_added_to_dns_takes_traffic(start, connect, monkeypatch):
    first = start()
    second = start(host="127.0.0.2", port=first.port)
    records = ["127.0.0.1"]

    def look_up(name, port, **options):
        assert name == "nli.rewards.test"
        if not records:
            raise socket.gaierror(socket.EAI_AGAIN, "no name server")
        return [(socket.AF_INET, socket.SOCK_STREAM, 0, "", (host, port)) for host in records]

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    with load(connect(f"nli.rewards.test:{first.port}")):
        gets_traffic(first)
        assert not second.batches
        records.append("127.0.0.2")
        gets_traffic(second)
        records.clear()
        gets_traffic(first, 50)


def test_a_replica_of_another_model_is_refused(start, connect, tmp_path):
    ours, other, file = start(), start(fingerprint="other"), tmp_path / "endpoints.json"
    list_replicas(file, ours)
    client = connect(endpoints_file=str(file))
    fingerprints = client.wait_until_ready([Role.NLI])
    assert fingerprints == {"nli": "toy"}
    with load(client):
        list_replicas(file, other, ours)
        until(lambda: "refuses this replica" in other.log)
        gets_traffic(ours, 20)

    with pytest.raises(RewardUnavailable, match=f"disagree.*{other.address} serves nli model other"):
        connect(ours.address, other.address).wait_until_ready([Role.NLI])
    pinned = connect(ours.address, other.address, fingerprints=fingerprints)
    assert pinned.ask(Role.NLI, pairs(3)) == scores(pairs(3))
    assert other.send(pairs(1), fingerprint="toy").code() == grpc.StatusCode.UNAVAILABLE
    assert not other.batches


def test_a_server_that_starts_late_or_restarts_is_waited_for(start, connect, silent_socket):
    port = silent_socket.getsockname()[1]
    client = connect(f"127.0.0.1:{port}")
    with ThreadPoolExecutor() as threads:
        ready = threads.submit(client.wait_until_ready, [Role.NLI])
        with pytest.raises(TimeoutError):
            ready.result(timeout=1)
        silent_socket.close()
        server = start(port=port)
        assert ready.result() == {"nli": "toy"}
        server.stop()
        call = threads.submit(client.ask, Role.NLI, pairs(2))
        start(port=port)
        assert call.result() == scores(pairs(2))


@pytest.mark.parametrize("request_to_stop", [signal.SIGTERM, signal.SIGINT], ids=["SIGTERM", "SIGINT"])
def test_a_draining_server_finishes_accepted_work_while_new_work_goes_elsewhere(
    start, connect, request_to_stop
):
    leaving, staying = start(metrics_port=0, drain_seconds=600), start()
    client = connect(leaving.address, staying.address)
    client.wait_until_ready([Role.NLI])
    running, queued = leaving.occupy(), leaving.send(pairs(3))
    until(lambda: leaving.metric("queue_questions") == 3)
    watch = health_pb2_grpc.HealthStub(leaving.channel).Watch(
        health_pb2.HealthCheckRequest(), timeout=PATIENCE
    )
    assert next(watch).status == health_pb2.HealthCheckResponse.SERVING
    leaving.process.send_signal(request_to_stop)
    assert next(watch).status == health_pb2.HealthCheckResponse.NOT_SERVING
    watch.cancel()
    until(lambda: leaving.send([]).code() == grpc.StatusCode.UNAVAILABLE)
    with load(client):
        gets_traffic(staying, 20)
    leaving.release()
    assert (len(running.result().answers), len(queued.result().answers)) == (1, 3)
    assert leaving.process.wait(PATIENCE) == 0
    assert "Traceback" not in leaving.log


def test_a_stuck_model_cannot_outlast_the_drain(start):
    server = start(drain_seconds=0.2)
    call = server.occupy()
    server.process.terminate()
    assert call.code() in (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.CANCELLED)
    assert server.process.wait(PATIENCE) == 1
    assert "toy_server.py" in server.log, "the log shows where the model was stuck"
