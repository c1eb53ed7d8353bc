"""Calls to the actors, each a batch of jobs that is awaited as a whole."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from ray.exceptions import OutOfMemoryError, RayActorError

from entailment.errors import TreewardError


class Pool:
    def __init__(self, runners: Any) -> None:
        self._runners = runners
        self._waiting: dict[str, int] = {}

    def submit(self, tag: str, method: str, jobs: Sequence[dict[str, Any]]) -> None:
        """Job i goes to actor i, round robin, so that no result depends on which actor is quicker."""
        actors = self._runners.healthy_worker_ids()
        shares = [list(enumerate(jobs))[i :: len(actors)] for i in range(len(actors))]
        calls = [partial(_run, method, share) for share in shares]
        self._waiting[tag] = self._runners.foreach_env_runner_async(calls, tag=tag, remote_worker_ids=actors)

    def results(self, tag: str) -> list[Any]:
        """In the order of the jobs."""
        count = self._waiting.pop(tag)
        replies: list[Any] = []
        try:
            while len(replies) < count:
                replies += [
                    reply for _, reply in self._runners.fetch_ready_async_reqs(tags=tag, timeout_seconds=1)
                ]
        except OutOfMemoryError as error:
            raise TreewardError(
                "Memory ran out, and Ray killed an actor. Free some or lower ppo.token_budget, "
                "and repeat the command to resume."
            ) from error
        except RayActorError as error:
            raise TreewardError(f"An actor died. Repeat the command to resume. {error}") from error
        for reply in replies:
            if isinstance(reply, TreewardError):
                raise reply
        by_number = {number: result for reply in replies for number, result in reply.items()}
        return [by_number[number] for number in sorted(by_number)]


def _run(
    method: str, jobs: Sequence[tuple[int, dict[str, Any]]], runner: Any
) -> dict[int, Any] | TreewardError:
    try:
        return {number: getattr(runner, method)(**job) for number, job in jobs}
    except TreewardError as error:
        return error  # as a value, it reaches the user without Ray's traceback around it
