"""Failures that the command line reports in one sentence, without a traceback."""


class TreewardError(Exception):
    """A failure whose message names the cause."""


class InputError(TreewardError):
    """A file, setting or argument that cannot be used as it is."""


def require(condition: object, message: str) -> None:
    if not condition:
        raise InputError(message)
