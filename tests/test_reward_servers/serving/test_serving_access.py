import ssl
import subprocess
from http.client import HTTPSConnection

import grpc
import psutil
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase
from toy_server import PATIENCE, pairs, scores

from entailment.errors import InputError
from reward_servers.model_config import ModelsConfig
from reward_servers.roles import RewardUnavailable, Role
from reward_servers.serving.config import ServerConfig
from reward_servers.serving.security import TOKEN_VARIABLE
from reward_servers.serving.server import serve

TOKEN = "a-token-that-only-tests-use"


def make_certificate(folder):
    folder.mkdir()
    command = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=test "
        "-addext subjectAltName=DNS:rewards.test,IP:127.0.0.1 -keyout key.pem -out certificate.pem"
    )
    subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    return {"tls_certificate": str(folder / "certificate.pem"), "tls_key": str(folder / "key.pem")}


def health_of(server, name=""):
    request = health_pb2.HealthCheckRequest(service=name)
    return health_pb2_grpc.HealthStub(server.channel).Check(request, timeout=PATIENCE).status


def test_by_default_a_server_listens_on_loopback_and_describes_itself(start):
    server = start(metrics_port=0)
    sockets = psutil.Process(server.process.pid).net_connections()
    assert {s.laddr.ip.removeprefix("::ffff:") for s in sockets if s.status == "LISTEN"} == {"127.0.0.1"}
    assert health_of(server, "treeward.rewards.v1.Nli") == health_pb2.HealthCheckResponse.SERVING
    reflected = ProtoReflectionDescriptorDatabase(server.channel)
    assert {"treeward.rewards.v1.Nli", "treeward.rewards.v1.Replica"} < set(reflected.get_services())
    assert reflected.FindFileContainingSymbol("treeward.rewards.v1.Nli").name.endswith("rewards.proto")
    assert server.metric("model_info", role="nli", fingerprint="toy") == 1


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "0", "192.0.2.1"])
def test_a_server_that_others_could_reach_needs_a_token(host):
    with pytest.raises(InputError, match=TOKEN_VARIABLE):
        serve(Role.NLI, ModelsConfig(), ServerConfig(host=host))


def test_a_short_token_is_refused_and_not_shown(monkeypatch):
    monkeypatch.setenv(TOKEN_VARIABLE, "hunter2")
    with pytest.raises(InputError, match="at least 16") as refusal:
        serve(Role.NLI, ModelsConfig(), ServerConfig())
    assert "hunter2" not in str(refusal.value)


def test_the_token_guards_answers_reflection_and_metrics_but_not_health(start, connect, monkeypatch):
    monkeypatch.setenv(TOKEN_VARIABLE, TOKEN)
    server = start(metrics_port=0)
    assert connect(server.address).ask(Role.NLI, pairs(2)) == scores(pairs(2))
    assert server.scrape({"Authorization": f"Bearer {TOKEN}"})[0] == 200
    assert health_of(server) == health_pb2.HealthCheckResponse.SERVING

    assert server.send(pairs(2)).code() == grpc.StatusCode.UNAUTHENTICATED
    assert server.scrape() == server.scrape({"Authorization": "Bearer é"}) == (401, "")
    with pytest.raises(grpc.RpcError, match="UNAUTHENTICATED"):
        ProtoReflectionDescriptorDatabase(server.channel).get_services()
    monkeypatch.setenv(TOKEN_VARIABLE, TOKEN + "-mistyped")
    with pytest.raises(RewardUnavailable, match=f"UNAUTHENTICATED: {TOKEN_VARIABLE}") as refusal:
        connect(server.address, ready_seconds=3600).wait_until_ready([Role.NLI])
    assert TOKEN not in server.log + str(refusal.value)


def test_tls_checks_the_authority_and_the_name(start, connect, tmp_path):
    ours, other = make_certificate(tmp_path / "ours"), make_certificate(tmp_path / "other")
    server, ca = start(metrics_port=0, **ours), ours["tls_certificate"]
    for name in (None, "rewards.test"):
        client = connect(server.address, tls_ca=ca, tls_server_name=name)
        assert client.ask(Role.NLI, pairs(2)) == scores(pairs(2))
    for wrong in ({}, {"tls_ca": other["tls_certificate"]}, {"tls_ca": ca, "tls_server_name": "else.test"}):
        with pytest.raises(RewardUnavailable):
            connect(server.address, deadline_seconds=0.5, **wrong).ask(Role.NLI, pairs(1, "secret"))
    assert server.batches == [pairs(2)]
    metrics = HTTPSConnection(server.metrics_address, context=ssl.create_default_context(cafile=ca))
    metrics.request("GET", "/metrics")
    assert b"treeward_reward_requests_total" in metrics.getresponse().read()

    with pytest.raises(InputError, match="its unencrypted key"):
        serve(Role.NLI, ModelsConfig(), ServerConfig(tls_certificate=ca, tls_key=other["tls_key"]))
    with pytest.raises(InputError, match="tls_ca must be a PEM certificate"):
        connect(server.address, tls_ca=ours["tls_key"])


def test_a_second_server_cannot_share_a_port(start):
    first = start()
    second = start(port=first.port)
    assert second.process.wait(PATIENCE) != 0
    assert f"Cannot listen on {first.address}" in second.log
