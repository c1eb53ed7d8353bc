"""The environment in which Ray starts. tests/test_treeward/test_train.py starts one under a long TMPDIR."""

import os

import pytest

from cluster import node
from cluster.ray_session import short_temporary_folder


@pytest.mark.parametrize(
    ("environment", "folder"),
    [
        ({}, "/tmp"),
        ({"TMPDIR": "/scratch/job"}, "/scratch/job"),
        ({"TMPDIR": "/" + "x" * 119}, "/tmp"),
        ({"TMPDIR": "/" + "é" * 20}, "/tmp"),  # The limit counts bytes.
        ({"TMPDIR": "/" + "x" * 119, "RAY_TMPDIR": "/scratch"}, "/scratch"),
        ({"RAY_TMPDIR": "/" + "x" * 119}, "/tmp"),
    ],
)
def test_rays_folder_leaves_room_for_its_sockets(environment, folder):
    assert short_temporary_folder(environment) == folder


def test_a_node_gives_ray_a_short_folder_and_its_jobs_the_users_own(tmp_path, monkeypatch):
    started, long = [], str(tmp_path / ("x" * 120))
    for name, value in {"TMPDIR": long, "XDG_CACHE_HOME": str(tmp_path), "RAY_AUTH_TOKEN": "t"}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.delenv("RAY_TMPDIR", raising=False)
    monkeypatch.setattr(os, "execve", lambda program, arguments, environment: started.append(environment))
    node.main(["--head"])
    assert (started[0]["RAY_TMPDIR"], started[0]["TMPDIR"]) == ("/tmp", long)
