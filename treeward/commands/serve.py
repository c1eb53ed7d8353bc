"""`treeward serve ROLE`: one reward server, without Ray."""

import logging

from configs.job import Job
from reward_servers.roles import Role
from reward_servers.serving.server import serve


def run(job: Job) -> None:
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("reward_servers").setLevel(logging.INFO)
    serve(Role(job.command.removeprefix("serve ")), job.config.models, job.config.server)
