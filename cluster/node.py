"""`python -m cluster.node [OPTIONS]`: `ray start` in the foreground, with a token and no calls outside.

It stays on loopback unless it is given `--node-ip-address`.
"""

import os
import secrets
import sys
from collections.abc import Sequence
from pathlib import Path

from platformdirs import user_cache_path

from cluster.ray_session import ALWAYS, LOOPBACK, TOKEN, quiet_home, short_temporary_folder


def main(options: Sequence[str]) -> None:
    # Ray starts in a stand-in home and hands it on to its jobs, whose files belong in the real one.
    real_home = {"XDG_CACHE_HOME": str(user_cache_path()), "TREEWARD_STORAGE": str(Path.home() / "treeward")}
    environment = real_home | dict(os.environ) | ALWAYS | TOKEN
    if not any(option.startswith("--node-ip-address") for option in options):
        if "--head" not in options:
            sys.exit("Give --head, or --address and --node-ip-address: Ray joins no nodes on loopback.")
        environment |= LOOPBACK
    if not environment.keys() & {"RAY_AUTH_TOKEN", "RAY_AUTH_TOKEN_PATH"}:
        environment["RAY_AUTH_TOKEN_PATH"] = str(_token_file())
    environment["HOME"] = quiet_home(user_cache_path("treeward") / "ray-home")
    environment["RAY_TMPDIR"] = short_temporary_folder(environment)
    programs = Path(sys.executable).parent
    environment["PATH"] = f"{programs}{os.pathsep}{os.environ['PATH']}"  # A job's `python` is then this one.
    # Another Ray on this machine may hold the agent's usual port, and jobs would then fail.
    free_port = "--dashboard-agent-listen-port=0"
    os.execve(programs / "ray", ["ray", "start", "--block", free_port, *options], environment)


def _token_file() -> Path:
    """The token's file, made if need be, in the place where Ray's own commands look for it."""
    path = Path.home() / ".ray" / "auth_token"
    if not path.exists():
        path.parent.mkdir(mode=0o700, exist_ok=True)
        path.touch(mode=0o600)
        path.write_text(secrets.token_hex(32))
    return path


if __name__ == "__main__":
    main(sys.argv[1:])
