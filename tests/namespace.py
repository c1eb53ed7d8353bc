"""Ray nodes in a network namespace of their own, each with a private home and temporary folder."""

import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from commands import EXAMPLES, PATIENCE

UNSHARE = ["unshare", "--user", "--map-root-user", "--net"]
LOOPBACK_UP = """
import fcntl, socket, struct, sys
fcntl.ioctl(socket.socket(), 0x8914, struct.pack("16sH22x", b"lo", 1))  # SIOCSIFFLAGS, IFF_UP
address = struct.pack("16sH2x4s16x", b"lo:1", socket.AF_INET, socket.inet_aton("10.77.0.1"))
fcntl.ioctl(socket.socket(), 0x8916, address)  # SIOCSIFADDR. On loopback, its whole subnet is then local.
print(flush=True)
sys.stdin.read()
"""
RAY = Path(sys.executable).with_name("ray")


class Cluster:
    def __init__(self, logs):
        if subprocess.run([*UNSHARE, "true"], check=False).returncode:
            pytest.skip("remote learners listen on all interfaces, and this machine gives no namespace")
        self._holder = subprocess.Popen(
            [*UNSHARE, sys.executable, "-c", LOOPBACK_UP], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self._holder.stdout.readline()
        self._logs, self.nodes, self._processes = logs, {}, []
        self.private = Path(tempfile.mkdtemp(prefix="tw", dir="/tmp"))  # short, for Ray's socket names
        self.token = secrets.token_hex(32)
        self._environment = {k: v for k, v in os.environ.items() if not k.startswith(("RAY_", "XDG_"))} | {
            **dict.fromkeys(("HOME", "TMPDIR", "RAY_TMPDIR"), str(self.private)),
            "RAY_AUTH_MODE": "token",
            "RAY_AUTH_TOKEN": self.token,
            "TREEWARD_REWARD_TOKEN": self.token,
            "TREEWARD_STORAGE": str(logs / "storage"),
            "GLOO_SOCKET_IFNAME": "lo",
            "HF_HUB_OFFLINE": "1",
            "PYTHONUNBUFFERED": "1",
        }

    def add(self, name, *options):
        first = 11000 + 200 * len(self.nodes)
        ports = [f"--min-worker-port={first}", f"--max-worker-port={first + 199}"]
        options = (f"--node-ip-address=10.77.0.{1 + len(self.nodes)}", *options)
        if name != "head":
            options = ("--address=10.77.0.1:6379", *options)
        isolated = ["unshare", "--mount", "sh", "-c", f'mount -t tmpfs none {self.private} && exec "$@"', "-"]
        node = [sys.executable, "-m", "cluster.node", "--object-store-memory=100000000", *ports, *options]
        self.nodes[name] = self.run(name, *isolated, *node)

    def wait_for_nodes(self):
        for node in self.nodes.values():
            until(node, lambda node=node: "Ray runtime started" in node.log.read_text())

    def submit(self, name, *arguments):
        job = ["--address=http://127.0.0.1:8265", "--working-dir", EXAMPLES, "--", "python", "-m", "treeward"]
        return self.run(name, RAY, "job", "submit", *job, *arguments)

    def run(self, name, *command):
        enter = ["nsenter", f"--target={self._holder.pid}", "--user", "--net", "--preserve-credentials"]
        with (self._logs / f"{name}.log").open("w") as output:
            process = psutil.Popen([*enter, *command], env=self._environment, stdout=output, stderr=output)
        process.log = Path(output.name)
        self._processes.append(process)
        return process

    def on(self, node, mark):
        """That node's processes whose command lines hold the mark."""
        found = []
        for process in self.nodes[node].children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                found += [process] if mark in " ".join(process.cmdline()) else []
        return found

    def ray_logs(self):
        roots = [Path(f"/proc/{node.pid}/root{self.private}") for node in self.nodes.values()]
        logs = [path for root in roots for path in root.glob("ray/session_2*/logs/**/*") if path.is_file()]
        assert logs
        return [path.read_bytes() for path in logs]

    def close(self):
        for root in self._processes:
            with suppress(psutil.NoSuchProcess):
                for process in [*root.children(recursive=True), root]:
                    with suppress(psutil.NoSuchProcess):
                        process.kill()
        self._holder.communicate()
        shutil.rmtree(self.private)


def until(process, condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert process.poll() is None and time.monotonic() < deadline, process.log.read_text()
        time.sleep(0.1)
    return result


def finished(process, status=0):
    assert process.wait(PATIENCE) == status, process.log.read_text()
    return process.log.read_text()
