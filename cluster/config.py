"""How a run is spread over processes."""

import os
from dataclasses import dataclass

from entailment.errors import require
from entailment.settings import setting


@dataclass(kw_only=True)
class ClusterConfig:
    address: str | None = setting(None, operational=True)
    """A running Ray cluster, as `auto` or `host:port`. By default a Ray job's own, or else a private Ray."""
    autoscale: bool = setting(False, operational=True)
    """The cluster adds nodes when asked, so wait for each role's resource instead of checking for it."""
    actors: int = 1
    learners: int = 0
    """0 runs the one learner in the driver, which opens no port. Across nodes there is always one."""
    replicas: int = setting(1, operational=True)
    """How many copies there are of each reward server that the run starts."""
    lag: int = 0
    """How many updates old the weights behind an episode may be. 0 is synchronous."""
    actor_threads: int | None = setting(None, operational=True)
    learner_threads: int | None = setting(None, operational=True)
    """Torch's threads in each process. By default they share the cores, or take one on a cluster."""
    actor_gpus: float | None = setting(None, operational=True)
    server_gpus: float | None = setting(None, operational=True)
    """GPUs for each process. By default they share the GPUs that the learners leave on their nodes."""
    max_dropped: float = 0.25
    """A batch that loses a larger share of its episodes to failed reward calls is collected again."""
    attempts: int = setting(3, operational=True)
    """How often one batch is collected before an outage of the reward servers stops the run."""
    restarts: int = setting(5, operational=True)
    """How often the learners and actors may restart from the same checkpoint before the run stops."""
    stall_seconds: float = setting(3600, operational=True)
    """The longest wait for the actors or the learners, before the run stops."""

    def __post_init__(self) -> None:
        for name in ("actors", "replicas", "attempts", "stall_seconds", "actor_threads", "learner_threads"):
            value = getattr(self, name)
            require(value is None or value > 0, f"cluster.{name} must be positive.")
        for name in ("learners", "lag", "restarts", "actor_gpus", "server_gpus"):
            require((getattr(self, name) or 0) >= 0, f"cluster.{name} must not be negative.")
        require(0 <= self.max_dropped < 1, "cluster.max_dropped must be at least 0 and below 1.")

    def threads(self, private: bool) -> tuple[int, int]:
        """Torch's threads for each actor and for each learner. With a lag, both work at once."""
        if not private:
            return self.actor_threads or 1, self.learner_threads or 1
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
    """A running Ray cluster for the search workers. It takes the place of `cluster.address`."""
    count: int | None = None
    """By default as many as there is room for."""
    threads: int = 1
    """Torch's threads in each worker. Rounding may depend on them, so they do not follow `count`."""
    gpus: float | None = None
    """GPUs for each worker. By default a private Ray's workers share its GPUs, and a cluster's take none."""

    def __post_init__(self) -> None:
        require(
            self.threads > 0 and (self.count is None or self.count > 0),
            "workers.count and threads must be positive.",
        )
        require((self.gpus or 0) >= 0, "workers.gpus must not be negative.")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
