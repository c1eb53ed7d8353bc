"""Waiting for Ray's workers, with a time limit, and with their errors freed from Ray's wrapping."""

import signal
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import ray
from ray.exceptions import RayTaskError

from entailment.errors import TreewardError

RETRIES = 30
"""How often Ray repeats a call whose worker died. That is safe, as a call depends on its arguments alone.
The number is large because one restart uses up several tries."""
NOTICE_SECONDS = 10


class Stalled(TreewardError):
    """Workers that are alive have stopped answering."""


def gathered(calls: Sequence[ray.ObjectRef], who: str, seconds: float) -> list[Any]:
    """The calls' results, in order. The first failure ends the wait, since the other calls may never end."""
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
            raise error.cause from None  # Our own errors are shown without Ray's traceback.
        raise


def raise_any_death(calls: Sequence[ray.ObjectRef]) -> None:
    """Raise the error of a call whose worker has died, if there is one, and ignore all other errors."""
    for call in ray.wait(list(calls), num_returns=len(calls), timeout=NOTICE_SECONDS)[0]:
        with suppress(RayTaskError):
            ray.get(call)


@contextmanager
def deadline(what: str, seconds: float) -> Iterator[None]:
    """Raise `Stalled` if the block takes longer. It is for waits inside RLlib, which have no limit."""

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
