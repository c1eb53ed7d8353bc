import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import grpc
import pytest
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from toy_server import pairs, scores, until

from reward_servers.roles import RewardUnavailable, Role
from reward_servers.serving import rewards_pb2, rewards_pb2_grpc
from reward_servers.serving.contract import Contract


@pytest.fixture
def faulty_server():
    """A server of someone else's making, which gets the reply wrong in the way that the question names."""
    replies = {
        "good": [{"value": 0.5}],
        "nan": [{"value": float("nan")}],
        "infinite": [{"value": float("inf")}],
        "unset": [{}],
        "short": [],
        "long": [{"value": 0.5}] * 2,
    }
    service = SimpleNamespace(
        Ask=lambda request, _: rewards_pb2.ScoreReply(answers=replies[request.questions[0].first]),
        Describe=lambda *_: rewards_pb2.Description(
            role="nli", fingerprint="f", max_questions=9, max_characters=99
        ),
    )
    server, contract, healthy = (
        grpc.server(ThreadPoolExecutor(4)),
        Contract(Role.NLI),
        health.HealthServicer(),
    )
    contract.register(service, server)
    rewards_pb2_grpc.add_ReplicaServicer_to_server(service, server)
    healthy.set(contract.health_name("f"), health_pb2.HealthCheckResponse.SERVING)
    health_pb2_grpc.add_HealthServicer_to_server(healthy, server)
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    yield f"127.0.0.1:{port}"
    server.stop(None).wait()


@pytest.mark.parametrize("fault", ["nan", "infinite", "unset", "short", "long"])
def test_an_unusable_reply_never_becomes_an_answer(faulty_server, connect, fault):
    client = connect(faulty_server)
    with pytest.raises(RewardUnavailable, match=f"nli server at {faulty_server}.*answer"):
        client.ask(Role.NLI, [(fault, "b")])
    assert client.ask(Role.NLI, [("good", "b")]) == [0.5]


@pytest.mark.parametrize("vector", [[], [0.5, float("nan")]])
def test_an_empty_or_non_finite_vector_is_unusable(vector):
    with pytest.raises(ValueError, match="missing or not finite"):
        Contract(Role.RELATION).answers(rewards_pb2.VectorReply(answers=[{"values": vector}]), 1)


@pytest.mark.parametrize("accepts", [True, False], ids=["accepts and never answers", "refuses"])
def test_an_absent_server_is_named_by_the_deadline(connect, silent_socket, accepts):
    if accepts:
        silent_socket.listen()
    address = f"127.0.0.1:{silent_socket.getsockname()[1]}"
    client = connect(address, deadline_seconds=0.3, ready_seconds=0.3)
    for attempt in (lambda: client.wait_until_ready([Role.NLI]), lambda: client.ask(Role.NLI, pairs(1))):
        with pytest.raises(RewardUnavailable, match=f"nli server at {address} failed: no answer in time"):
            attempt()


def test_a_call_that_times_out_fails_and_the_next_one_works(start, connect):
    server = start()
    client = connect(server.address, deadline_seconds=2)
    client.wait_until_ready([Role.NLI])
    server.hold()
    with pytest.raises(RewardUnavailable, match=f"nli server at {server.address}.*DEADLINE_EXCEEDED"):
        client.ask(Role.NLI, pairs(1))
    server.release()
    server.send(pairs(1)).result()
    assert client.ask(Role.NLI, pairs(1)) == scores(pairs(1))


def test_mistakes_and_closing_fail_without_waiting_for_the_deadline(start, connect):
    server = start()
    client = connect(addresses={"nli": server.address, "judge": server.address}, deadline_seconds=3600)
    assert client.ask(Role.RELATION, []) == []
    for role, question, cause in (
        (Role.RELATION, ("a", "b"), "no address is set"),
        (Role.JUDGE, ("a", "b"), "serves nli"),
        (Role.NLI, ("refuse", "b"), "INVALID_ARGUMENT: The model cannot take"),
        (Role.NLI, ("\ud800", "b"), ""),
    ):
        with pytest.raises(RewardUnavailable, match=f"The {role} server.*{cause}"):
            client.ask(role, [question])
    server.hold()
    with ThreadPoolExecutor() as threads:
        call = threads.submit(client.ask, Role.NLI, pairs(1))
        until(lambda: pairs(1) in server.batches)
        client.close()
        with pytest.raises(RewardUnavailable, match="closed"):
            call.result()


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [("reward_servers.serving.client", "torch ray"), ("reward_servers.serving.config", "torch grpc")],
)
def test_imports_stay_light(module, unwanted):
    code = f"import sys, {module}; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert module in loaded
    assert not set(unwanted.split()) & set(loaded)
