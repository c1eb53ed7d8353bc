"""Failures that the command line reports in one sentence, without a traceback."""

from collections.abc import Iterator
from contextlib import contextmanager


class TreewardError(Exception):
    """A failure whose message names the cause."""


class InputError(TreewardError):
    """A file, setting or argument that cannot be used as it is."""


def require(condition: object, message: str) -> None:
    if not condition:
        raise InputError(message)


@contextmanager
def located(place: str) -> Iterator[None]:
    """Says where the bad input is, if there is a place to name."""
    try:
        yield
    except InputError as error:
        if not place:
            raise
        raise InputError(f"{place}: {str(error).removesuffix('.')}.") from error
