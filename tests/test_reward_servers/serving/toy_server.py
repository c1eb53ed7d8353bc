"""A real reward server around a small model whose answers tests can predict and whose pace they control."""

import json
import logging
import os
import subprocess
import sys
import threading
import time
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path

import grpc
from prometheus_client.parser import text_string_to_metric_families

from entailment.errors import InputError
from reward_servers.roles import Role
from reward_servers.serving.config import ServerConfig
from reward_servers.serving.contract import Contract
from reward_servers.serving.server import Server

PATIENCE = 30


def answer(role, question):
    if role == Role.CHUNKER:
        return question[0].split()
    numbers = [sum(map(ord, text)) / 7 for text in question]
    return numbers if role in (Role.ALIGNMENT, Role.RELATION, Role.MONOTONICITY) else numbers[0] - numbers[1]


def pairs(count, tag="a"):
    return [(f"{tag} {n}", "b") for n in range(count)]


def scores(questions):
    return [answer(Role.NLI, question) for question in questions]


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.01)


@dataclass
class ToyModel:
    """Logs each batch, then stalls while the file `hold` exists. Three words make it misbehave."""

    role: Role
    fingerprint: str
    folder: Path

    def __call__(self, questions):
        with (self.folder / "batches").open("a") as file:
            file.write(json.dumps(questions) + "\n")
        while (self.folder / "hold").exists():
            time.sleep(0.01)
        words = {question[0] for question in questions}
        if "refuse" in words:
            raise InputError("The model cannot take this question.")
        if "crash" in words:
            raise RuntimeError("out of memory " * 5000)
        return [float("nan") if q[0] == "nan" else answer(self.role, q) for q in questions]


class ToyServer:
    """The handle that a test holds on a server process."""

    def __init__(self, folder, role=Role.NLI, fingerprint="toy", **settings):
        self.folder, self.role = folder, role
        (folder / "batches").touch()
        with (folder / "log").open("w") as log:
            self.process = subprocess.Popen(
                [sys.executable, __file__, folder, role, fingerprint, json.dumps({"port": 0} | settings)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
        self.address = self.process.stdout.readline().strip()
        self.channel = grpc.insecure_channel(self.address, [("grpc.enable_http_proxy", 0)])

    @property
    def port(self):
        return int(self.address.rpartition(":")[2])

    @property
    def log(self):
        return (self.folder / "log").read_text()

    @property
    def batches(self):
        lines = (self.folder / "batches").read_text().split("\n")[:-1]
        return [list(map(tuple, json.loads(line))) for line in lines]

    def hold(self):
        (self.folder / "hold").touch()

    def release(self):
        (self.folder / "hold").unlink()

    def send(self, questions, fingerprint="", timeout=PATIENCE):
        """A bare call, without the client's splitting and retries."""
        contract = Contract(self.role)
        return contract.stub(self.channel).Ask.future(
            contract.request(questions, fingerprint), timeout=timeout
        )

    def occupy(self):
        """Stall the model on one call, so that later ones queue."""
        self.hold()
        self.occupant = self.send([("occupy", "b")])  # kept, since gRPC cancels a call that nobody holds
        until(lambda: [("occupy", "b")] in self.batches)
        return self.occupant

    def scrape(self, headers=None):
        connection = HTTPConnection(self.metrics_address, timeout=PATIENCE)
        connection.request("GET", "/metrics", headers=headers or {})
        with connection.getresponse() as response:
            return response.status, response.read().decode()

    @property
    def metrics_address(self):
        return self.log.split("Metrics are on ")[1].split(".\n")[0]

    def metric(self, name, **labels):
        samples = [s for family in text_string_to_metric_families(self.scrape()[1]) for s in family.samples]
        return sum(s.value for s in samples if s.name == f"treeward_reward_{name}" and s.labels == labels)

    def stop(self):
        self.channel.close()
        with self.process:
            self.process.kill()


def _exit_with_the_test_run():
    os.read(0, 1)
    os._exit(1)


if __name__ == "__main__":
    folder, role, fingerprint, settings = sys.argv[1:]
    threading.Thread(target=_exit_with_the_test_run, daemon=True).start()
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    server = Server(Role(role), ServerConfig(**json.loads(settings)))
    server.run(ToyModel(Role(role), fingerprint, Path(folder)), lambda address: print(address, flush=True))
