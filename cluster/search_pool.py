"""Search workers, on a Ray resource of their own."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

import ray
from ray.exceptions import RayActorError
from ray.util import ActorPool

from cluster.config import WorkersConfig, cores
from cluster.ray_session import ray_session
from entailment.errors import TreewardError, require
from entailment.state import State
from search.base import Found, SolverSetup
from search.worker import SearchWorker

RESOURCE = "search_worker"


class SearchPool:
    def __init__(self, workers: list[ray.actor.ActorHandle]) -> None:
        self._pool = ActorPool(workers)

    def solve(
        self, setup: SolverSetup, parts: Mapping[int, Sequence[State]]
    ) -> Iterator[tuple[int, list[Found]]]:
        """Each part as it is done. Ray repeats the part of a worker that dies."""
        shared = ray.put(setup)
        try:
            for part, found in self._pool.map_unordered(
                lambda worker, part: worker.solve.remote(shared, part, parts[part]), list(parts)
            ):
                if isinstance(found, TreewardError):
                    raise found
                yield part, found
        except RayActorError as error:
            raise TreewardError(f"A search worker died again and again. Is memory short? {error}") from error


@contextmanager
def search_pool(config: WorkersConfig, device: str, parts: int, niceness: int = 0) -> Iterator[SearchPool]:
    address = config.address
    private = min(parts, config.count or max(1, cores() // config.threads))
    with ray_session(address, private, {RESOURCE: private}):
        offered = ray.cluster_resources()
        places = int(offered.get(RESOURCE, 0))
        require(
            places >= (config.count or 1) or not address,
            f"The cluster at {address} has {places} of the resource {RESOURCE}. Each worker needs one. "
            f"""Start a node with --resources='{{"{RESOURCE}": {config.count or 1}}}'.""",
        )
        count, gpus = min(parts, config.count or places), config.gpus or 0.0
        if config.gpus is None and not address and device != "cpu" and (own := int(offered.get("GPU", 0))):
            count = count if config.count else min(count, own)
            gpus = 1 / -(-count // own)
        options = ray.remote(SearchWorker).options(
            num_cpus=0, num_gpus=gpus, resources={RESOURCE: 1}, max_restarts=-1, max_task_retries=3
        )
        yield SearchPool([options.remote(config.threads, niceness) for _ in range(count)])
