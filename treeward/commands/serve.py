"""`treeward serve ROLE`: one reward server, without Ray."""

import logging

from configs.schema import Config
from reward_servers.roles import Role
from reward_servers.serving.server import serve


def run(role: str, config: Config) -> None:
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("reward_servers").setLevel(logging.INFO)
    serve(Role(role), config.models, config.server)
