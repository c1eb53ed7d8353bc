"""`ray job submit` on five real Ray nodes that share only the run's storage."""

from contextlib import closing

import pytest
from commands import rows
from namespace import Cluster, finished, until

from cluster.chaos import PARTS, faults

ROLES = ("learner", "actor", "reward_server", "search_worker")
SERVER = ["reward._target_=my_reward.StepEntailment", "server.threads=1"]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with closing(Cluster(folder := tmp_path_factory.mktemp("cluster"))) as cluster:
        cluster.storage = folder / "storage"
        cluster.add("head", "--head", "--num-cpus=0")
        cluster.wait_for_nodes()
        for role in ROLES:
            cluster.add(role, "--num-cpus=2", f'--resources={{"{role}": 2}}')
        cluster.wait_for_nodes()
        yield cluster


@pytest.fixture(scope="module")
def job(toy, tiny_nli):
    return [*toy, *SERVER, f"models.nli={tiny_nli}", "ppo.problems=4", "evaluation.probe=4"]


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("cluster.actors=64", "room for 2 of 64 actors: they need 64 of the resource actor"),
        ("policy.device=cuda", "they need 1 of the resource GPU, and 0 are left"),
        ("run_dir={private}/run", "cannot see"),
    ],
)
def test_what_the_cluster_cannot_give_fails_the_job_by_name(cluster, job, override, message):
    output = finished(cluster.submit("refused", *job, override.format(private=cluster.private)), 1)
    assert message in output and "Traceback" not in output


def test_each_role_runs_on_its_node_and_outlives_a_kill(cluster, job, toy):
    settings = ["cluster.learners=2", "ppo.zero=3", "ppo.updates=16", "ppo.checkpoint_seconds=1"]
    train = cluster.submit(
        "train", *job, *settings, "warm_start.epochs=1", "evaluation.every=16", "run_dir=a"
    )
    run, reached = cluster.storage / "a", 0
    for part, node in {"actor": "actor", "server": "reward_server", "learner": "learner"}.items():
        until(train, lambda reached=reached: len(rows(run)) >= reached + 2)
        assert [name for name in cluster.nodes if cluster.on(name, PARTS[part])] == [node]
        if part == "server":  # It was given no GPU.
            assert cluster.on(node, PARTS[part])[-1].environ()["CUDA_VISIBLE_DEVICES"] == ""
        cluster.on(node, PARTS[part])[-1].kill()
        reached = len(rows(run))
    output = finished(train)
    assert output.count("Starting again from the last checkpoint") == 1 and "Warm start 1/" in output
    assert not faults(rows(run), 16) and not any(row["dropped"] for row in rows(run))
    assert "Warm start" in (run / "logs/learner.log").read_text() and "\x1b[2K" not in output
    assert not cluster.on("reward_server", PARTS["server"])

    command = ["evaluate", *toy[1:5], f"model={run / 'model'}", "search=greedy", "run_dir=b"]
    evaluate = cluster.submit("evaluate", *command)
    until(evaluate, lambda: cluster.on("search_worker", "ray::SearchWorker"))
    assert "| greedy " in finished(evaluate)
    assert (cluster.storage / "b/metrics.json").read_text() == (run / "metrics.json").read_text()
    texts = [path.read_bytes() for path in cluster.storage.parent.rglob("*") if path.is_file()]
    texts += cluster.ray_logs()
    assert not any(cluster.token.encode() in text for text in texts)
