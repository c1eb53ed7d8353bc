import pytest
from hypothesis import given
from hypothesis import strategies as st

from cluster.placement import ACTOR, LEARNER, SERVER, ResourceRequest, settled, shortfall

JOB = [ResourceRequest(LEARNER, 2, 1), ResourceRequest(ACTOR, 2, 1), ResourceRequest(SERVER, 4, 0)]


@pytest.mark.parametrize(
    ("nodes", "device", "gpus"),
    [
        ([{"CPU": 8}], "auto", [0, 0, 0]),
        ([{"CPU": 8, "GPU": 8}], "cpu", [0, 0, 0]),
        ([{"CPU": 8, "GPU": 8}], "auto", [1, 1, 1]),
        ([{"CPU": 8, "GPU": 4}], "auto", [1, 0.333, 0.333]),
        (
            [{"CPU": 8, "GPU": 2, LEARNER: 2}, {"CPU": 8, "GPU": 1, ACTOR: 2}, {SERVER: 4}],
            "auto",
            [1, 0.5, 0],
        ),
    ],
)
def test_learners_take_whole_gpus_and_the_others_share_the_rest(nodes, device, gpus):
    requests = settled(JOB, nodes, device, autoscale=False)
    assert [request.gpus for request in requests] == gpus and shortfall(requests, nodes) is None


@pytest.mark.parametrize(
    ("nodes", "device", "message"),
    [
        ([{"CPU": 3}], "auto", "room for 1 of 2 actors: they need 2 of the resource CPU, and 1 are left"),
        ([{"CPU": 8}], "cuda", "room for 0 of 2 learners: they need 2 of the resource GPU, and 0"),
        ([{"CPU": 8, "GPU": 2}], "auto", "actors: they need 2 of the resource GPU, and 0"),
        ([{"CPU": 8, SERVER: 1}], "auto", "1 of 4 reward servers: they need 4 of the resource reward_server"),
        ([{"CPU": 0.5}] * 9, "auto", "they need 1 CPU on one node each"),
    ],
)
def test_what_is_missing_is_named(nodes, device, message):
    assert message in shortfall(settled(JOB, nodes, device, autoscale=False), nodes)


def test_an_autoscaler_is_asked_for_each_role_by_its_resource():
    learners, *_ = settled(JOB, [{"CPU": 1}], "cuda", autoscale=True)
    assert learners.options == {"num_cpus": 1, "num_gpus": 1, "resources": {LEARNER: 1}}


@given(st.lists(st.integers(0, 8), min_size=1, max_size=5), st.integers(1, 12), st.integers(1, 3))
def test_processes_fit_exactly_when_the_nodes_have_whole_places(cpus, count, threads):
    fits = shortfall([ResourceRequest(ACTOR, count, threads)], [{"CPU": own} for own in cpus]) is None
    assert fits == (sum(own // threads for own in cpus) >= count)
