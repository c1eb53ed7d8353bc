from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
from toy_server import answer, pairs, scores, until

from reward_servers.roles import RewardUnavailable, Role
from reward_servers.serving.batcher import estimate_tokens
from reward_servers.serving.cache import AnswerCache


def values(call):
    return [score.value for score in call.result().answers]


@pytest.mark.parametrize(
    ("role", "questions"),
    [
        (Role.CHUNKER, [("the café is ☕",), ("",)]),
        (Role.ALIGNMENT, [("a dog",), ("cats",)]),
        (Role.RELATION, [("dog", "animal"), ("animal", "dog")]),
        (Role.MONOTONICITY, [("no", "dog", "barks"), ("", "dogs", "bark")]),
        (Role.NLI, [("a", "b"), ("zero", "zero")]),
        (Role.JUDGE, [("a", "b")]),
        (Role.SIMILARITY, [("b", "a")]),
    ],
)
def test_every_role_answers_exactly_as_its_model(start, connect, role, questions):
    client = connect(addresses={role: start(role=role).address})
    assert client.ask(role, questions) == [answer(role, question) for question in questions]


def test_callers_share_a_batch_and_identical_work_is_done_once(start):
    server = start(metrics_port=0, cache_megabytes=0)
    server.occupy()
    requests = [[question, ("shared", "b"), ("occupy", "b")] for question in pairs(8)]
    calls = [server.send(request) for request in requests]
    until(lambda: server.metric("queue_questions") == 9)
    server.release()
    assert list(map(values, calls)) == list(map(scores, requests))
    assert [sorted(batch) for batch in server.batches[1:]] == [[*pairs(8), ("shared", "b")]]
    assert server.metric("questions_total", source="merged") == 8 + 7


def test_an_idle_model_waits_for_the_callers_it_just_served_but_not_for_ever(start):
    patient, hasty = start(metrics_port=0, max_wait_ms=600_000), start(metrics_port=0, max_wait_ms=10)
    for server in (patient, hasty):
        server.occupy()
        queued = server.send(pairs(1))
        until(lambda server=server: server.metric("queue_questions") == 1)
        server.release()
        if server is patient:
            until(lambda server=server: server.metric("requests_total", code="OK") == 1)
            server.send(pairs(1, "again")).result()
        assert values(queued) == scores(pairs(1))
    assert patient.batches[1:] == [pairs(1) + pairs(1, "again")]
    assert hasty.batches[1:] == [pairs(1)]


def test_a_lone_caller_never_waits_and_its_batches_follow_from_its_questions(start, connect):
    questions = pairs(10)
    server = start(max_questions=7, batch_tokens=3 * estimate_tokens(questions[0]), max_wait_ms=600_000)
    client, long = connect(server.address), ("long " * 100, "b")
    assert client.ask(Role.NLI, [*questions, long, *questions]) == scores([*questions, long, *questions])
    assert server.batches == [questions[:3], questions[3:6], questions[6:7], questions[7:], [long]]


def test_answers_are_cached_within_a_bound(start, connect):
    server = start(metrics_port=0, cache_megabytes=0.01)
    client, questions = connect(server.address), pairs(200)
    client.ask(Role.NLI, questions)
    assert client.ask(Role.NLI, [questions[0], questions[-1]]) == scores([questions[0], questions[-1]])
    assert server.batches[1:] == [[questions[0]]]
    assert server.metric("questions_total", source="cache") == 1
    assert 0 < server.metric("cache_bytes") <= 0.01 * 2**20


def test_the_cache_forgets_the_least_recently_used_answer():
    cache = AnswerCache(10_000)
    cache.add(("a",), b"1" * 4000)
    cache.add(("b",), b"2" * 4000)
    cache.get(("a",))
    cache.add(("c",), b"3" * 4000)
    assert [cache.get((text,)) is not None for text in "abc"] == [True, False, True]


def test_overload_is_refused_and_recovered_from(start, connect):
    server = start(metrics_port=0, max_queue=4, max_questions=4)
    client = connect(server.address)
    server.occupy()
    accepted = server.send(pairs(4))
    until(lambda: server.metric("queue_questions") == 4)
    assert server.send(pairs(1, "more")).code() == grpc.StatusCode.RESOURCE_EXHAUSTED
    with pytest.raises(RewardUnavailable, match="RESOURCE_EXHAUSTED"):
        connect(server.address, deadline_seconds=3).ask(Role.NLI, pairs(1, "more"))
    refused = server.metric("requests_total", code="RESOURCE_EXHAUSTED")
    with ThreadPoolExecutor() as threads:
        patient = threads.submit(client.ask, Role.NLI, pairs(10, "more"))
        until(lambda: server.metric("requests_total", code="RESOURCE_EXHAUSTED") > refused)
        server.release()
        assert patient.result() == scores(pairs(10, "more"))
    assert values(accepted) == scores(pairs(4))


def test_work_is_dropped_when_its_last_caller_gives_up(start):
    server = start(metrics_port=0)
    server.occupy()
    leaving = server.send([("mine", "b"), ("ours", "b")])
    until(lambda: server.metric("queue_questions") == 2)
    staying = server.send([("ours", "b")])
    until(lambda: server.metric("questions_total", source="merged") == 1)
    leaving.cancel()
    until(lambda: server.metric("queue_questions") == 1)
    server.release()
    assert values(staying) == scores([("ours", "b")])
    assert server.batches[1:] == [[("ours", "b")]]


def test_requests_past_a_limit_are_refused_without_waiting_for_the_model(start, connect):
    server = start(max_questions=4, max_characters=20)
    server.occupy()
    for request, limit in ((pairs(5), "max_questions is 4"), ([("x" * 20, "y")], "max_characters is 20")):
        call = server.send(request)
        assert call.code() == grpc.StatusCode.INVALID_ARGUMENT
        assert limit in call.details()
    with pytest.raises(RewardUnavailable, match="max_characters is 20"):
        connect(server.address).ask(Role.NLI, [("x" * 10**7, "y")])


def test_a_question_that_breaks_the_model_fails_only_its_own_caller(start):
    server = start(metrics_port=0)
    server.occupy()
    bad = [server.send([(word, "b")]) for word in ("refuse", "crash", "nan")]
    good = server.send(pairs(5))
    until(lambda: server.metric("queue_questions") == 8)
    server.release()
    assert values(good) == scores(pairs(5))
    assert [call.code().name for call in bad] == ["INVALID_ARGUMENT", "INTERNAL", "INTERNAL"]
    assert "out of memory" in bad[1].details()
    assert len(server.batches[1]) == 8
    before = len(server.batches)
    assert server.send([("crash", "b")]).code() == grpc.StatusCode.INTERNAL
    assert len(server.batches) == before + 1, "a failure must not be cached"
