"""What a running Ray's nodes offer."""

import time
from collections.abc import Sequence
from pathlib import Path

import ray
from ray._private.state import available_resources_per_node
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from cluster.placement import Node, ResourceRequest, shortfall
from entailment.errors import InputError, require

RELEASE_SECONDS = 30
"""How long to wait for resources that exist but are taken, as they are just after another run."""


def total_resources() -> list[Node]:
    return [node["Resources"] for node in ray.nodes() if node["Alive"]]


def free_resources() -> list[Node]:
    return list(available_resources_per_node().values())


def require_room(requests: Sequence[ResourceRequest]) -> None:
    if missing := shortfall(requests, total_resources()):
        raise InputError(
            f"{missing} Ask for less, add nodes, or set cluster.autoscale=true if Ray adds them."
        )
    deadline = time.monotonic() + RELEASE_SECONDS
    while missing := shortfall(requests, free_resources()):
        require(time.monotonic() < deadline, f"{missing} Other jobs hold the rest.")
        time.sleep(0.5)


def require_shared(path: Path, requests: Sequence[ResourceRequest]) -> None:
    """Refuse a path that is hidden from any node on which one of these processes may run."""
    look, here = ray.remote(num_cpus=0)(lambda: path.exists()), ray.get_runtime_context().get_node_id()
    answers = {
        look.options(scheduling_strategy=NodeAffinitySchedulingStrategy(node["NodeID"], False)).remote(): node
        for node in ray.nodes()
        if node["Alive"] and node["NodeID"] != here
        if any(request.count and request.may_use(node["Resources"]) for request in requests)
    }
    for answer, node in answers.items():
        require(
            ray.get(answer),
            f"The node {node['NodeManagerAddress']} cannot see {path}. Use storage that all nodes share.",
        )
