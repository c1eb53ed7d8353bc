"""Which resources each role asks Ray for, and whether the nodes have them.

Ray itself would wait for ever on a request that no node can meet.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

LEARNER, ACTOR, SERVER, SEARCH_WORKER = "learner", "actor", "reward_server", "search_worker"
"""The roles, and Ray's custom resources for them. A role that no node names may run on any."""

Node = Mapping[str, float]


@dataclass(frozen=True)
class ResourceRequest:
    role: str
    count: int
    cpus: float
    gpus: float | None = None
    """For each process. None asks for a share of whatever the role's nodes have."""
    by_role: bool = False
    """Whether each process also takes one of the custom resource that is named for its role."""

    @property
    def each(self) -> dict[str, float]:
        wanted = {self.role: float(self.by_role), "CPU": self.cpus, "GPU": self.gpus or 0}
        return {name: amount for name, amount in wanted.items() if amount}

    @property
    def custom(self) -> dict[str, float]:
        return {self.role: 1} if self.by_role else {}

    @property
    def options(self) -> dict[str, Any]:
        return {"num_cpus": self.cpus, "num_gpus": self.gpus or 0, "resources": self.custom}

    def may_use(self, node: Node) -> bool:
        return not self.by_role or self.role in node


def settled(
    requests: Sequence[ResourceRequest], nodes: Sequence[Node], device: str, autoscale: bool
) -> list[ResourceRequest]:
    """The requests with `by_role` and `gpus` decided. A learner takes a whole GPU, and other roles share."""
    requests = [replace(r, by_role=autoscale or any(r.role in node for node in nodes)) for r in requests]

    def gpus(request: ResourceRequest) -> float:
        own = [node for node in nodes if request.may_use(node) and node.get("GPU")]
        if request.gpus is not None:
            return request.gpus
        if device == "cpu" or not request.count or (device == "auto" and not own):
            return 0
        beside = [other for other in requests if any(map(other.may_use, own))]
        whole = sum(other.count * (1 if other.role == LEARNER else other.gpus or 0) for other in beside)
        sharers = sum(other.count for other in beside if other.role != LEARNER and other.gpus is None)
        left = int(sum(node["GPU"] for node in own) - whole)
        if request.role == LEARNER or autoscale or left < 1:
            return 1
        return math.floor(1000 / math.ceil(sharers / left)) / 1000

    return [replace(request, gpus=gpus(request)) for request in requests]


def room(request: ResourceRequest, node: Node) -> int:
    """How many of the request's processes fit on the node."""
    fits = (int(node.get(name, 0) / amount + 1e-6) for name, amount in request.each.items())
    return min(fits, default=request.count)


def shortfall(requests: Sequence[ResourceRequest], nodes: Sequence[Node]) -> str | None:
    """A sentence that says what is missing, or None if all the processes fit."""
    free = [dict(node) for node in nodes]
    for request in sorted(requests, key=lambda one: not one.by_role):
        offered = {name: sum(n.get(name, 0) for n in free if request.may_use(n)) for name in request.each}
        left = request.count
        for node in free:
            taken = min(left, room(request, node))
            node.update({name: node.get(name, 0) - taken * amount for name, amount in request.each.items()})
            left -= taken
        if left:
            return _explained(request, request.count - left, offered)
    return None


def _explained(request: ResourceRequest, placed: int, offered: Mapping[str, float]) -> str:
    short = [
        f"{request.count * amount:g} of the resource {name}, and {offered[name]:g} are left for them"
        for name, amount in request.each.items()
        if request.count * amount > offered[name]
    ]
    each = " and ".join(f"{amount:g} {name}" for name, amount in request.each.items())
    cause = "; ".join(short) or f"{each} on one node each"
    return (
        f"Ray has room for {placed} of {request.count} {request.role.replace('_', ' ')}s: they need {cause}."
    )
