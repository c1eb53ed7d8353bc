"""Ray for one job: a private one that stays on this machine, or a running cluster."""

import logging
import os
import secrets
import signal
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from entailment.errors import InputError, require

ALWAYS = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_USAGE_STATS_REPORT_URL": "disabled:",
    "RAY_ENABLE_AUTO_CONNECT": "0",  # Otherwise a destructor may start a second Ray after shutdown.
    "RAY_COLOR_PREFIX": "0",
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
}
LOOPBACK = {
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # This makes the node's address the loopback one.
    "GLOO_SOCKET_IFNAME": "lo",
    "NCCL_SOCKET_IFNAME": "lo",
}
TOKEN = {"RAY_AUTH_MODE": "token"}
WORKERS = {"RAY_ACCEL_ENV_VAR_OVERRIDE_ON_ZERO": "1"}
"""Otherwise a worker that was given no GPU sees all those of its node."""
SOCKET_BYTES = 107 if sys.platform == "linux" else 103
"""The longest path that a Unix socket may have."""
LONGEST_SOCKET = "/ray/session_2000-01-01_00-00-00_000000_0000000/sockets/dash_TaskEventsHead"
"""What Ray adds to its temporary folder, at most."""


def in_job() -> bool:
    """Whether `ray job submit` started this process."""
    return "RAY_JOB_CONFIG_JSON_ENV_VAR" in os.environ


def prepare_ray(address: str | None) -> str | None:
    """Set the variables that Ray reads when it is imported, and return the cluster to join, if any."""
    os.environ.update(ALWAYS)
    if in_job():
        return address or os.environ.get("RAY_ADDRESS", "auto")
    if address is None:
        os.environ.update(LOOPBACK | TOKEN)
        os.environ.setdefault("RAY_AUTH_TOKEN", secrets.token_hex(32))
    elif address.startswith(("127.0.0.1:", "localhost:")):
        os.environ.update(LOOPBACK)
    return address


def quiet_home(folder: Path) -> str:
    """Make a home folder to start Ray in. Without the file in it, Ray queries cloud metadata addresses."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "ray_bootstrap_config.yaml").write_text("{}\n")
    return str(folder)


def short_temporary_folder(environment: Mapping[str, str]) -> str:
    """Where Ray keeps its sockets and logs: the user's choice, or `/tmp` if socket paths would not fit."""
    folder = environment.get("RAY_TMPDIR") or environment.get("TMPDIR") or "/tmp"
    folder = str(Path(folder).absolute())
    return folder if len(os.fsencode(folder + LONGEST_SOCKET)) <= SOCKET_BYTES else "/tmp"


@contextmanager
def _environment(variables: Mapping[str, str]) -> Iterator[None]:
    before = {name: os.environ[name] for name in variables if name in os.environ}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in variables:
            del os.environ[name]
        os.environ.update(before)


@contextmanager
def ray_session(address: str | None, cpus: int = 0) -> Iterator[None]:
    """Join the cluster at `address`. Without one, start a private Ray with `cpus` and the machine's GPUs."""
    import ray
    from ray._private import ray_constants

    require(
        address or not ray_constants.ENABLE_RAY_CLUSTER,
        "Ray is already imported for a cluster, so a private one would listen beyond loopback.",
    )
    on_sigterm = signal.getsignal(signal.SIGTERM)
    quiet: dict[str, Any] = {"log_to_driver": False, "logging_level": logging.CRITICAL}
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="treeward-")))
        stack.callback(ray.shutdown)
        if address:
            try:
                ray.init(address=address, runtime_env={"env_vars": WORKERS}, **quiet)
            except (ConnectionError, ValueError, ray.exceptions.RayError) as error:
                raise InputError(f"Cannot join the Ray cluster at {address}: {error}") from error
        else:
            workers = {"env_vars": WORKERS | {"HOME": str(Path.home())}}
            with _environment({"HOME": quiet_home(home), "RAY_TMPDIR": short_temporary_folder(os.environ)}):
                ray.init(
                    address="local", num_cpus=cpus, include_dashboard=False, runtime_env=workers, **quiet
                )
        signal.signal(signal.SIGTERM, on_sigterm)  # Ray has replaced our handler with its own.
        yield
