"""A server that belongs to another process, which starts it with `command` and holds its pipes.

It writes its address to standard output when it is ready, and all else to standard error. It exits when
standard input closes, which the kernel does however the parent ends.
"""

import json
import logging
import os
import sys
import threading
from dataclasses import asdict

from entailment.errors import TreewardError
from reward_servers.model_config import ModelsConfig
from reward_servers.roles import Role
from reward_servers.serving.config import ServerConfig


def command(role: Role, models: ModelsConfig, config: ServerConfig) -> list[str]:
    # -P keeps a folder named like one of our packages, in the working directory, from being imported.
    return [
        sys.executable,
        "-P",
        "-m",
        __name__,
        role,
        json.dumps(asdict(models)),
        json.dumps(asdict(config)),
    ]


def _exit_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


def main(role: str, models: str, config: str) -> None:
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    to_parent = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("reward_servers").setLevel(logging.INFO)

    from reward_servers.serving.server import serve

    try:
        serve(
            Role(role),
            ModelsConfig(**json.loads(models)),
            ServerConfig(**json.loads(config)),
            on_ready=lambda address: print(address, file=to_parent, flush=True),
        )
    except TreewardError as error:
        sys.exit(" ".join(str(error).splitlines()))


if __name__ == "__main__":
    main(*sys.argv[1:])
