"""Results go to standard output; progress and messages go to standard error."""

import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

LOG_SECONDS = 20
MANY = 100
CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")

Advance = Callable[[int, int, str], None]
"""Takes the steps done, the steps in all, and a remark."""


def note(message: str) -> None:
    """A message may quote a user's file, whose escape codes must not reach the terminal."""
    print(CONTROL.sub("\ufffd", message), file=sys.stderr, flush=True)


def printable(text: str) -> str:
    """Control characters are spelled out, so that a sentence cannot drive the terminal."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in " ".join(text.split()))


@contextmanager
def progress(title: str) -> Iterator[Advance]:
    """A bar on a terminal. In a log, a line now and then."""
    console, logged_at = Console(stderr=True), -float("inf")

    def log(done: int, total: int, remark: str) -> None:
        nonlocal logged_at
        if done == total or time.monotonic() - logged_at > LOG_SECONDS:
            note(f"{title} {done}/{total}  {remark}")
            logged_at = time.monotonic()

    if not console.is_terminal:
        yield log
        return
    columns = (BarColumn(24), MofNCompleteColumn(), TimeRemainingColumn(elapsed_when_finished=True))
    remark = TextColumn("{task.description}", markup=False)
    with Progress(
        f"{title:<12}", *columns, remark, console=console, speed_estimate_period=600, redirect_stdout=False
    ) as bar:
        task = bar.add_task("", total=None, visible=False)
        yield lambda done, total, text: bar.update(
            task, completed=done, total=total, description=text, visible=True
        )


def counted[Item](title: str, items: Iterable[Item], total: int) -> Iterator[Item]:
    """The items, with progress if there are many. Results that scroll by on the terminal need none."""
    if total < MANY or sys.stdout.isatty():
        yield from items
        return
    with progress(title) as advance:
        for done, item in enumerate(items, 1):
            yield item
            advance(done, total, "")
