"""Search workers, placed by their role."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

import ray
from ray.exceptions import OutOfMemoryError, RayActorError

from cluster.config import ClusterConfig, WorkersConfig, cores
from cluster.nodes import free_resources, require_room, require_shared, total_resources
from cluster.placement import SEARCH_WORKER, ResourceRequest, room, settled
from cluster.ray_session import ray_session
from cluster.waiting import RETRIES, cause_of, first_of, result_of
from entailment.errors import TreewardError
from entailment.state import State
from search.base import Found, SolverSetup
from search.worker import SearchWorker


@dataclass(frozen=True)
class SearchPool:
    workers: list[ray.actor.ActorHandle]
    stall_seconds: float

    def solve(
        self, setup: SolverSetup, parts: Mapping[int, Sequence[State]]
    ) -> Iterator[tuple[int, list[Found]]]:
        """Yield each part's number and trees as it is done. Ray repeats the part of a worker that dies."""
        shared, waiting, idle = ray.put(setup), list(parts), list(self.workers)
        busy: dict[ray.ObjectRef, tuple[ray.actor.ActorHandle, int]] = {}
        try:
            while waiting or busy:
                while waiting and idle:
                    worker, part = idle.pop(), waiting.pop(0)
                    busy[worker.solve.remote(shared, parts[part])] = worker, part
                call, _ = first_of(list(busy), "search workers", self.stall_seconds)
                worker, part = busy.pop(call)
                idle.append(worker)
                yield part, result_of(call)
        except (RayActorError, OutOfMemoryError) as error:
            raise TreewardError(
                f"A search worker died again and again. Is memory short? {cause_of(error)}"
            ) from error


@contextmanager
def search_pool(
    address: str | None,
    config: WorkersConfig,
    cluster: ClusterConfig,
    setup: SolverSetup,
    parts: int,
    nice: int,
) -> Iterator[SearchPool]:
    private = min(parts, config.count or max(1, cores() // config.threads))
    with ray_session(address, private * config.threads):
        autoscale = bool(address) and cluster.autoscale
        request = _resource_request(config, setup.device, parts, bool(address), autoscale)
        if not autoscale:
            require_room([request])
            for folder in filter(None, (setup.policy, setup.controller)):
                require_shared(folder, [request])
        kind = ray.remote(SearchWorker).options(**request.options, max_restarts=-1, max_task_retries=RETRIES)
        workers = [kind.remote(config.threads, nice) for _ in range(request.count)]
        yield SearchPool(workers, cluster.stall_seconds)


def _resource_request(
    config: WorkersConfig, device: str, parts: int, joined: bool, autoscale: bool
) -> ResourceRequest:
    nodes = total_resources()
    gpus = (config.gpus or float(device == "cuda" and config.gpus is None)) if joined else config.gpus
    (one,) = settled([ResourceRequest(SEARCH_WORKER, 1, config.threads, gpus)], nodes, device, autoscale)
    # A worker that has a resource of its own asks for no CPUs, which leaves those to a job that is training.
    one = replace(one, cpus=0) if one.by_role else one
    count = min(parts, config.count or max(1, sum(room(one, node) for node in free_resources())))
    return settled([replace(one, count=count, gpus=gpus)], nodes, device, autoscale)[0]
