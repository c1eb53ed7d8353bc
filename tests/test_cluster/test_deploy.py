"""The manifests of cluster/deploy, against Kubernetes' schemas, each other and the settings."""

import json
import re
import shlex
import subprocess
import sys
import tomllib
from importlib.metadata import version
from pathlib import Path

import kubernetes_validate
import pytest
import yaml

from cluster.ray_session import ALWAYS
from configs.loading import build_reward, load_config
from reward_servers.serving.addresses import parse_addresses
from reward_servers.serving.security import TOKEN_VARIABLE

ROOT = Path(__file__).parents[2]
DEPLOY = ROOT / "cluster" / "deploy"
KUBERNETES = "1.33"
OBJECTS = [
    item
    for file in sorted(DEPLOY.glob("*.yaml"))
    for document in yaml.safe_load_all(file.read_text())
    for item in document.get("items", [document])
]
AUTOSCALER = """
import json, sys
from ray.autoscaler._private.kuberay.autoscaling_config import _derive_autoscaling_config_from_ray_cr
print(json.dumps(_derive_autoscaling_config_from_ray_cr(json.load(sys.stdin))["available_node_types"]))
"""


def named(kind):
    return {item["metadata"]["name"]: item for item in OBJECTS if item["kind"] == kind}


JOB = named("RayJob")["treeward"]["spec"]
CLUSTER = JOB["rayClusterSpec"]
NODES = [group["template"] for group in (CLUSTER["headGroupSpec"], *CLUSTER["workerGroupSpecs"])]
RAY_PODS = [*NODES, JOB["submitterPodTemplate"]]
SERVERS = {name: deployment["spec"]["template"] for name, deployment in named("Deployment").items()}


def container(pod):
    (only,) = pod["spec"]["containers"]
    return only


def selects(labels, pod):
    return labels.items() <= pod["metadata"]["labels"].items()


def admits(target, source, port):
    """Whether the one policy that covers the target lets in a pod of the same namespace."""
    policies = [policy["spec"] for policy in named("NetworkPolicy").values()]
    (policy,) = (one for one in policies if selects(one["podSelector"]["matchLabels"], target))
    return any(
        any(selects(peer["podSelector"]["matchLabels"], source) for peer in rule["from"])
        and ("ports" not in rule or {"port": port} in rule["ports"])
        for rule in policy["ingress"]
    )


@pytest.fixture(scope="module")
def training():
    words = shlex.split(JOB["entrypoint"])
    assert words[:4] == ["python", "-m", "treeward", "train"]
    return load_config(words[4:])


def test_core_objects_and_pod_templates_fit_the_schemas():
    pods = [{"apiVersion": "v1", "kind": "PodTemplate", "template": pod} for pod in RAY_PODS]
    for item in [*pods, *(item for item in OBJECTS if item["kind"] != "RayJob")]:
        kubernetes_validate.validate(item, KUBERNETES, strict=True)
    misspelt = {"apiVersion": "v1", "kind": "PodTemplate", "template": {"metadata": {"lables": {}}}}
    with pytest.raises(kubernetes_validate.ValidationError, match="lables"):
        kubernetes_validate.validate(misspelt, KUBERNETES, strict=True)


def test_each_role_of_the_reward_has_a_server_at_the_jobs_address(training):
    assert set(training.client.addresses) == set(build_reward(training).roles)
    assert len(SERVERS) == len(training.client.addresses)
    for role, address in training.client.addresses.items():
        ((host, port),) = parse_addresses(address)
        service = named("Service")[host]["spec"]
        assert service["clusterIP"] == "None" and [one["port"] for one in service["ports"]] == [port]
        (name,) = (name for name, pod in SERVERS.items() if selects(service["selector"], pod))
        pod, server = SERVERS[name], container(SERVERS[name])
        assert named("Deployment")[name]["spec"]["selector"]["matchLabels"] == service["selector"]

        assert server["command"][:3] == ["treeward", "serve", role]
        config = load_config(server["command"][3:])
        assert (config.server.host, config.server.port) == ("0.0.0.0", port)
        assert getattr(config.models, role) == getattr(training.models, role)
        assert pod["spec"]["terminationGracePeriodSeconds"] > config.server.drain_seconds
        for probe in ("startupProbe", "readinessProbe", "livenessProbe"):
            assert server[probe]["grpc"] == {"port": port}

        assert named("HorizontalPodAutoscaler")[name]["spec"]["scaleTargetRef"]["name"] == name
        assert server["resources"]["requests"]["cpu"] == config.server.threads
        assert all(admits(pod, node, port) for node in NODES)


def test_rays_autoscaler_finds_room_for_every_learner_and_actor(training):
    assert CLUSTER["enableInTreeAutoscaling"] and training.cluster.autoscale
    resource = json.dumps({"metadata": {"name": "treeward", "namespace": "default"}, "spec": CLUSTER})
    # In a process of its own, since Ray reads its environment when it is imported.
    output = subprocess.check_output([sys.executable, "-c", AUTOSCALER], input=resource, text=True)
    groups = json.loads(output).values()
    for role, count, threads in (
        ("learner", training.cluster.learners, training.cluster.learner_threads),
        ("actor", training.cluster.actors, training.cluster.actor_threads),
    ):
        (group,) = (group for group in groups if role in group["resources"])
        has = group["resources"]
        assert group["max_workers"] * min(has[role], has["GPU"], has["CPU"] // threads) >= count > 0


def test_the_pods_share_an_image_a_token_and_the_runs_storage(training):
    assert len({container(pod)["image"] for pod in (*RAY_PODS, *SERVERS.values())}) == 1
    (mount,), (volume,) = container(NODES[0])["volumeMounts"], NODES[0]["spec"]["volumes"]
    assert mount["name"] == volume["name"] and Path(training.run_dir).is_relative_to(mount["mountPath"])
    (token,) = (one for one in container(NODES[0])["env"] if one["name"] == TOKEN_VARIABLE)
    assert "secretKeyRef" in token["valueFrom"]
    for pod in (*NODES, *SERVERS.values()):
        assert token in container(pod)["env"]
        assert mount in container(pod)["volumeMounts"] and volume in pod["spec"]["volumes"]


def test_ray_needs_a_token_and_is_closed_to_other_pods():
    assert CLUSTER["authOptions"] == {"mode": "token"}
    for node in NODES:
        assert all(admits(node, pod, 29500) for pod in RAY_PODS)
        assert not any(admits(node, pod, port) for pod in SERVERS.values() for port in (8265, 29500))


def test_the_image_has_our_packages_and_our_ray_without_usage_reports():
    assert CLUSTER["rayVersion"].split(".")[:2] == version("ray").split(".")[:2]
    environment = dict(re.findall(r"\b([A-Z_]+)=(\S+)", (DEPLOY / "Dockerfile").read_text()))
    for name in ("RAY_USAGE_STATS_ENABLED", "RAY_USAGE_STATS_REPORT_URL"):
        assert environment[name] == ALWAYS[name]
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    packages = {
        f"!{name.rstrip('*')}" for name in project["tool"]["setuptools"]["packages"]["find"]["include"]
    }
    assert packages <= set((DEPLOY / "Dockerfile.dockerignore").read_text().splitlines())
