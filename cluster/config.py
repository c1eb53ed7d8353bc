"""How a run is spread over processes."""

import os
from dataclasses import dataclass

from entailment.errors import require


@dataclass(kw_only=True)
class ClusterConfig:
    actors: int = 1
    learners: int = 0
    """0 runs the one learner in the driver, which opens no port."""
    lag: int = 0
    """How many updates old the weights behind an episode may be. 0 is synchronous."""
    actor_threads: int | None = None
    learner_threads: int | None = None
    """Of torch in each process. By default, the cores are divided between the processes that work at once."""
    max_dropped: float = 0.25
    """A batch that loses a larger share of its episodes to failed reward calls is collected again."""
    attempts: int = 3
    """At one batch, before the outage stops the run."""

    def __post_init__(self) -> None:
        require(min(self.actors, self.attempts) > 0, "cluster.actors and cluster.attempts must be positive.")
        require(min(self.learners, self.lag) >= 0, "cluster.learners and cluster.lag must not be negative.")
        require(0 <= self.max_dropped < 1, "cluster.max_dropped must be at least 0 and below 1.")
        for threads in (self.actor_threads, self.learner_threads):
            require(threads is None or threads > 0, "Thread counts must be positive.")

    def threads(self) -> tuple[int, int]:
        """For each actor, and for each learner."""
        for_actors = max(1, cores() // 4) if self.lag else cores()
        for_learners = cores() - for_actors if self.lag else cores()
        return (
            self.actor_threads or max(1, for_actors // self.actors),
            self.learner_threads or max(1, for_learners // max(1, self.learners)),
        )


@dataclass(kw_only=True)
class WorkersConfig:
    """The search workers of `evaluate`."""

    address: str | None = None
    """Of a running Ray cluster: `auto` or `host:port`. Without one, a private Ray is started."""
    count: int | None = None
    """By default as many as there is room for."""
    threads: int = 1
    """Of torch in each. It does not follow `count`, since rounding may depend on it."""
    gpus: float | None = None
    """For each worker. By default a private Ray's workers share its GPUs, and a cluster's take none."""

    def __post_init__(self) -> None:
        require(
            self.threads > 0 and (self.count is None or self.count > 0),
            "workers.count and threads must be positive.",
        )
        require((self.gpus or 0) >= 0, "workers.gpus must not be negative.")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
