"""Ray for one job: a private one that stays on this machine, or a running cluster."""

import logging
import os
import secrets
import signal
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any
from unittest import mock

from entailment.errors import InputError, require

ALWAYS = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_USAGE_STATS_REPORT_URL": "disabled:",
    "RAY_ENABLE_AUTO_CONNECT": "0",  # or a destructor may start a second Ray after shutdown
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
}
PRIVATE = {
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # the node's address is then loopback
    "RAY_AUTH_MODE": "token",
    "GLOO_SOCKET_IFNAME": "lo",
    "NCCL_SOCKET_IFNAME": "lo",
}


def prepare_ray(address: str | None) -> None:
    """Ray reads its environment when it is imported, so this must come first."""
    os.environ.update(ALWAYS)
    if address is None:
        os.environ.update(PRIVATE)
        os.environ.setdefault("RAY_AUTH_TOKEN", secrets.token_hex(32))


@contextmanager
def ray_session(address: str | None, cpus: int, resources: Mapping[str, int] | None = None) -> Iterator[None]:
    """Without an address, a private Ray that has these resources and the machine's GPUs."""
    import ray
    from ray._private import ray_constants

    require(
        address or not ray_constants.ENABLE_RAY_CLUSTER,
        "Ray is already imported for a cluster, so a private one would listen beyond loopback.",
    )
    on_sigterm = signal.getsignal(signal.SIGTERM)
    quiet: dict[str, Any] = {"log_to_driver": False, "logging_level": logging.CRITICAL}
    with ExitStack() as stack:
        home = stack.enter_context(tempfile.TemporaryDirectory(prefix="treeward-"))
        stack.callback(ray.shutdown)
        if address:
            try:
                ray.init(address=address, **quiet)
            except (ConnectionError, ValueError, ray.exceptions.RayError) as error:
                raise InputError(f"Cannot join the Ray cluster at {address}: {error}") from error
        else:
            # Unless this file is in its home, Ray queries cloud metadata addresses. It has no switch.
            Path(home, "ray_bootstrap_config.yaml").write_text("{}\n")
            workers = {"env_vars": {"HOME": str(Path.home())}}
            with mock.patch.dict(os.environ, HOME=home):
                ray.init(
                    address="local",
                    num_cpus=cpus,
                    resources=resources,
                    include_dashboard=False,
                    runtime_env=workers,
                    **quiet,
                )
        signal.signal(signal.SIGTERM, on_sigterm)  # Ray has put its own in place
        yield
