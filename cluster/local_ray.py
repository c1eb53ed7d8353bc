"""A private Ray that stays on this machine. Import this module before anything imports Ray."""

import logging
import os
import secrets
import signal
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

ENVIRONMENT = {
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # the node's address is then loopback
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_USAGE_STATS_REPORT_URL": "disabled:",
    "RAY_ENABLE_AUTO_CONNECT": "0",  # or a destructor may start a second Ray after shutdown
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
    "RAY_AUTH_MODE": "token",
    "GLOO_SOCKET_IFNAME": "lo",
    "NCCL_SOCKET_IFNAME": "lo",
}
os.environ.update(ENVIRONMENT)  # Ray reads these when imported
os.environ.setdefault("RAY_AUTH_TOKEN", secrets.token_hex(32))


@contextmanager
def local_ray(cpus: int, gpus: int) -> Iterator[None]:
    import ray
    from ray._private import ray_constants

    if ray_constants.ENABLE_RAY_CLUSTER:
        raise RuntimeError("Ray was imported before cluster.local_ray, and would listen beyond loopback.")
    workers_home, on_sigterm = str(Path.home()), signal.getsignal(signal.SIGTERM)
    with tempfile.TemporaryDirectory(prefix="treeward-") as home:
        # Unless this file is in its home, Ray asks cloud metadata addresses where it runs. It has no switch.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}\n")
        try:
            with mock.patch.dict(os.environ, HOME=home):
                ray.init(
                    address="local",
                    num_cpus=cpus,
                    num_gpus=gpus,
                    include_dashboard=False,
                    log_to_driver=False,
                    logging_level=logging.CRITICAL,
                    runtime_env={"env_vars": {"HOME": workers_home}},
                )
            signal.signal(signal.SIGTERM, on_sigterm)  # Ray has put its own in place
            yield
        finally:
            ray.shutdown()
