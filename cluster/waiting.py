"""Waiting for Ray's workers: never for ever, and with their own messages."""

import signal
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import ray
from ray.exceptions import RayTaskError

from entailment.errors import TreewardError

RETRIES = 30
"""Of a call whose worker died, which depends on its arguments alone. Each restart takes several of them."""
NOTICE_SECONDS = 10


class Stalled(TreewardError):
    """Workers that are alive have stopped answering."""


def gathered(calls: Sequence[ray.ObjectRef], who: str, seconds: float) -> list[Any]:
    """In order. The first failure ends the wait, since other learners would wait for that one in vain."""
    results, waiting = {}, list(calls)
    while waiting:
        done, waiting = first_of(waiting, who, seconds)
        results[done] = result_of(done)
    return [results[call] for call in calls]


def first_of(
    calls: list[ray.ObjectRef], who: str, seconds: float
) -> tuple[ray.ObjectRef, list[ray.ObjectRef]]:
    done, rest = ray.wait(calls, timeout=seconds)
    if not done:
        raise Stalled(f"The {who} made no progress for {seconds:g} seconds (cluster.stall_seconds).")
    return done[0], rest


def result_of(call: ray.ObjectRef) -> Any:
    try:
        return ray.get(call)
    except RayTaskError as error:
        if isinstance(error.cause, TreewardError):
            raise error.cause from None  # without Ray's traceback around it
        raise


def raise_any_death(calls: Sequence[ray.ObjectRef]) -> None:
    for call in ray.wait(list(calls), num_returns=len(calls), timeout=NOTICE_SECONDS)[0]:
        with suppress(RayTaskError):
            ray.get(call)


@contextmanager
def deadline(what: str, seconds: float) -> Iterator[None]:
    """For a wait inside RLlib, which has no limit of its own."""

    def expire(*_: object) -> None:
        raise Stalled(f"{what} within {seconds:g} seconds (cluster.stall_seconds).")

    before = signal.signal(signal.SIGALRM, expire)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)


def cause_of(error: BaseException) -> str:
    """The line of Ray's long message that says what happened."""
    if isinstance(error, RayTaskError):
        return f"{type(error.cause).__name__}: {error.cause}".splitlines()[0]
    return (str(error).strip() or type(error).__name__).splitlines()[0]
