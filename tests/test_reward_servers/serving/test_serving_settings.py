from pathlib import Path

import pytest
from grpc_tools import protoc
from omegaconf import OmegaConf

from entailment.errors import InputError
from reward_servers.serving import rewards_pb2
from reward_servers.serving.addresses import Address, grpc_target, parse_addresses
from reward_servers.serving.config import ClientConfig, ServerConfig


@pytest.mark.parametrize(
    ("kind", "settings", "complaint"),
    [
        (ServerConfig, {"port": 70000}, "port must be 0 to 65535"),
        (ServerConfig, {"batch_tokens": 0}, "batch_tokens must be positive"),
        (ServerConfig, {"max_wait_ms": -1}, "max_wait_ms must not be negative"),
        (ServerConfig, {"max_queue": 8}, "must hold a request"),
        (ServerConfig, {"tls_key": "key.pem"}, "needs both"),
        (ClientConfig, {"addresses": {"relations": "a:1"}}, "Unknown role 'relations'"),
        (ClientConfig, {"addresses": {"nli": "http://a:1"}}, "not a server's address"),
        (ClientConfig, {"addresses": {"nli": "a:1,"}}, "not a server's address"),
        (ClientConfig, {"addresses": {"nli": "a:port"}}, "not a server's address"),
        (ClientConfig, {"deadline_seconds": 0}, "deadline_seconds must be positive"),
        (ClientConfig, {"tls_server_name": "a"}, "without tls_ca"),
    ],
)
def test_a_bad_setting_is_named(kind, settings, complaint):
    with pytest.raises(InputError, match=complaint):
        OmegaConf.to_object(OmegaConf.merge(OmegaConf.structured(kind), settings))


@pytest.mark.parametrize("text", [None, "nli: a:1", '["a:1"]', '{"nli": 5}', '{"nil": "a:1"}'])
def test_a_bad_endpoints_file_is_refused_at_the_start(connect, tmp_path, text):
    file = tmp_path / "endpoints.json"
    if text:
        file.write_text(text)
    with pytest.raises(InputError, match=f"Cannot use the endpoints file {file}"):
        connect(endpoints_file=str(file))


def test_addresses_become_one_grpc_target():
    assert parse_addresses("rewards, [::1]:7") == [Address("rewards", 50051), Address("::1", 7)]
    assert grpc_target(parse_addresses("127.0.0.1:1,127.0.0.2:2")) == "ipv4:127.0.0.1:1,127.0.0.2:2"
    assert grpc_target(parse_addresses("127.0.0.1:1,[::1]:2")) == "ipv6:[::ffff:127.0.0.1]:1,[::1]:2"


def test_the_committed_stubs_match_the_contract(tmp_path):
    root, proto = Path(rewards_pb2.__file__).parents[2], rewards_pb2.DESCRIPTOR.name
    assert protoc.main(["protoc", f"-I{root}", f"--python_out={tmp_path}", str(root / proto)]) == 0
    (fresh,) = tmp_path.rglob("rewards_pb2.py")
    assert descriptor_line(fresh) == descriptor_line(Path(rewards_pb2.__file__))


def descriptor_line(module):
    """The rest of the file names the compiler's version."""
    return next(line for line in module.read_text().splitlines() if "AddSerializedFile" in line)
