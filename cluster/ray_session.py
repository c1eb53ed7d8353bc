"""Ray for one job: a private one that stays on this machine, or a running cluster."""

import logging
import os
import secrets
import signal
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any
from unittest import mock

from entailment.errors import InputError, require

ALWAYS = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_USAGE_STATS_REPORT_URL": "disabled:",
    "RAY_ENABLE_AUTO_CONNECT": "0",  # or a destructor may start a second Ray after shutdown
    "RAY_COLOR_PREFIX": "0",
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
}
LOOPBACK = {
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # the node's address is then loopback
    "GLOO_SOCKET_IFNAME": "lo",
    "NCCL_SOCKET_IFNAME": "lo",
}
TOKEN = {"RAY_AUTH_MODE": "token"}


def in_job() -> bool:
    """Whether `ray job submit` started this process."""
    return "RAY_JOB_CONFIG_JSON_ENV_VAR" in os.environ


def prepare_ray(address: str | None) -> str | None:
    """The cluster to join, if any. Ray reads its environment when it is imported, so this must come first."""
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
    """A home to start Ray in. Without this file there, it queries cloud metadata addresses."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "ray_bootstrap_config.yaml").write_text("{}\n")
    return str(folder)


@contextmanager
def ray_session(address: str | None, cpus: int = 0) -> Iterator[None]:
    """Without an address, a private Ray that has so many CPUs and the machine's GPUs."""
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
                ray.init(address=address, **quiet)
            except (ConnectionError, ValueError, ray.exceptions.RayError) as error:
                raise InputError(f"Cannot join the Ray cluster at {address}: {error}") from error
        else:
            workers = {"env_vars": {"HOME": str(Path.home())}}
            with mock.patch.dict(os.environ, HOME=quiet_home(home)):
                ray.init(
                    address="local", num_cpus=cpus, include_dashboard=False, runtime_env=workers, **quiet
                )
        signal.signal(signal.SIGTERM, on_sigterm)  # Ray has put its own in place
        yield
