"""Ctrl-C and SIGTERM, held back until the weights are fit for a checkpoint."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager


@contextmanager
def interruption_deferred() -> Iterator[Callable[[], bool]]:
    """Hold back a first signal until the block ends, and let a second act at once.

    The function that this yields says whether a signal is waiting, so that a loop can end early.
    """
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
            # This also replaces an error, which the same signal may have caused by reaching a worker.
            if asked:
                raise KeyboardInterrupt
