"""Ctrl-C and SIGTERM, held back until the weights are fit for a checkpoint."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager


@contextmanager
def interruption_deferred() -> Iterator[Callable[[], bool]]:
    """Gives a test of whether one came, and raises it when the block ends. A second one acts at once."""
    asked = False

    def remember(*_: object) -> None:
        nonlocal asked
        if asked:
            raise KeyboardInterrupt
        asked = True

    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            for number in (signal.SIGINT, signal.SIGTERM):
                if signal.getsignal(number) is signal.default_int_handler:
                    stack.callback(signal.signal, number, signal.signal(number, remember))
        try:
            yield lambda: asked
        finally:
            if asked:  # also in place of an error, which may come of the same signal reaching a worker
                raise KeyboardInterrupt
