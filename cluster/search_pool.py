"""Search workers, on a Ray resource of their own."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

import ray
from ray.exceptions import OutOfMemoryError, RayActorError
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
        except (RayActorError, OutOfMemoryError) as error:
            raise TreewardError(f"A search worker died again and again. Is memory short? {error}") from error


@contextmanager
def search_pool(config: WorkersConfig, device: str, parts: int, niceness: int = 0) -> Iterator[SearchPool]:
    private = config.count or max(1, cores() // config.threads)
    with ray_session(config.address, min(parts, private), {RESOURCE: private}):
        count, gpus = _placement(config, ray.available_resources(), device, parts)
        options = ray.remote(SearchWorker).options(
            num_cpus=0, num_gpus=gpus, resources={RESOURCE: 1}, max_restarts=-1, max_task_retries=3
        )
        yield SearchPool([options.remote(config.threads, niceness) for _ in range(count)])


def _placement(
    config: WorkersConfig, free: Mapping[str, float], device: str, parts: int
) -> tuple[int, float]:
    """How many workers, and the GPUs of each. Ray would wait for ever for one that has no room."""
    places, wanted, gpus = int(free.get(RESOURCE, 0)), config.count or 1, free.get("GPU", 0)
    require(
        places >= wanted,
        f"The cluster has {places} of the resource {RESOURCE} free, and each worker needs one. "
        f"""Start a node with --resources='{{"{RESOURCE}": {wanted}}}'.""",
    )
    if config.gpus:
        require(
            wanted * config.gpus <= gpus,
            f"The workers need {wanted * config.gpus:g} GPUs, and {gpus:g} are free.",
        )
        return min(parts, config.count or min(places, int(gpus / config.gpus))), config.gpus
    if gpus and config.gpus is None and not config.address and device != "cpu":
        count = min(parts, config.count or int(gpus))
        return count, 1 / math.ceil(count / gpus)
    return min(parts, config.count or places), 0
