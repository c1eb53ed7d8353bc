import functools
import http.server
import json
import socket
import threading
from random import Random

import pytest

from entailment import entailmentbank, synthetic
from entailment.config import SAMPLE, DataConfig
from entailment.dataset import read_split
from entailment.demonstrations import demonstrate
from entailment.download import git_blob_sha1
from entailment.errors import InputError, TreewardError
from entailment.tree import Step

ROW = {"id": "x", "hypothesis": "h", "facts": ["a", "b"], "proof": "sent1 & sent2 -> hypothesis;"}
OFFICIAL = "data/public_dataset/entailment_trees_emnlp2021_data_v2/dataset"


def write(root, *rows, task=1, folder="dataset"):
    path = root / folder / f"task_{task}" / "dev.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.mark.parametrize("task", [1, 2])
def test_every_sample_tree_can_be_built_by_legal_steps(task):
    problems = [p for split in ("train", "dev") for p in read_split(SAMPLE, task, split).problems]
    assert len({problem.hypothesis for problem in problems}) == 48
    assert all(one.actions for problem in problems for one in demonstrate(problem, Random(0)))


def test_synthetic_problems_follow_the_seed():
    assert synthetic.generate(5, seed=1) == synthetic.generate(5, seed=1) != synthetic.generate(5, seed=2)


def test_a_file_from_windows_with_a_typed_proof_reads_like_a_clean_one(tmp_path):
    path = write(tmp_path, ROW)
    clean = read_split(tmp_path, 1, "dev").problems
    typed = {"id": "x", "hypothesis": "h", "context": "sent1: a sent2: b", "proof": "sent2&sent1->hypothesis"}
    path.write_bytes(b"\xef\xbb\xbf\r\n" + json.dumps(typed).encode() + b"\r\n\r\n")
    assert read_split(tmp_path, 1, "dev").problems == clean


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"hypothesis": " "}, "'hypothesis' must be"),
        ({"facts": []}, "needs 'facts'"),
        ({"facts": ["a", 3]}, "sent2 must be a sentence"),
        ({"id": "x"}, "an earlier row has the id 'x'"),
        ({"proof": ["sent1"]}, "'proof' must be text"),
        ({"proof": "sent1 & sent3 -> hypothesis"}, "'sent3' is neither"),
    ],
)
def test_a_bad_row_is_named_by_its_line(tmp_path, change, message):
    write(tmp_path, ROW, ROW | {"id": "y"} | change)
    with pytest.raises(InputError, match=f"dev.jsonl, line 2: .*{message}"):
        read_split(tmp_path, 1, "dev")


def test_a_repeated_sentence_is_offered_once(tmp_path):
    write(tmp_path, ROW | {"facts": ["a", "a", "b"], "proof": "sent2 & sent3 -> hypothesis;"}, task=2)
    (problem,) = read_split(tmp_path, 2, "dev").problems
    assert (problem.facts, problem.labels) == (("a", "b"), ("sent1", "sent3"))
    assert problem.gold.steps == (Step((0, 1), "h"),)


def test_task_3_reads_v3_and_keeps_missing_leaves_out_of_the_policys_reach(tmp_path):
    write(tmp_path, ROW | {"facts": ["a / c", "b"]})
    write(tmp_path, ROW | {"facts": ["old"], "proof": ""}, task=3)
    write(tmp_path, ROW | {"facts": ["z", "a; c"], "proof": ""}, task=3, folder="v3")
    (problem,) = read_split(tmp_path, 3, "dev").problems
    assert problem.start.facts == ("z", "a; c")
    assert (problem.gold.facts, problem.gold.steps) == (("z", "a; c", "b"), (Step((1, 2), "h"),))
    assert not list(demonstrate(problem, Random(0)))


@pytest.mark.parametrize("task", [1, 2, 3])
def test_every_official_row_loads(real_data, task):
    for name, count in {"train": 1313, "dev": 187, "test": 340}.items():
        split = read_split(real_data / "entailmentbank", task, name)
        assert len(split.problems) == count
        assert [row.hypothesis for row in split.given] == [row.hypothesis for row in split.gold]


def test_the_rules_exclude_few_official_steps(real_data):
    problems = read_split(real_data / "entailmentbank", 1, "train").problems
    shown = [list(demonstrate(problem, Random(0))) for problem in problems]
    assert sum(map(len, shown)) == 4175
    assert {len(one.taken.premises) for own in shown for one in own} == {1, 2, 3, 4, 5}
    assert sum(not all(one.actions for one in own) for own in shown) <= 13


def test_the_pins_are_those_of_the_official_dev_and_test_files(real_data):
    for (task, split), sha1 in entailmentbank.GIT_BLOB_SHA1.items():
        path = (
            real_data / "entailmentbank" / ("v3" if task == 3 else "dataset") / f"task_{task}/{split}.jsonl"
        )
        assert split == "train" or git_blob_sha1(path.read_bytes()) == sha1


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """A loopback server with one pinned file."""
    monkeypatch.setenv("TREEWARD_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    file = write(tmp_path / "deployment", ROW, folder=OFFICIAL)
    monkeypatch.setitem(entailmentbank.GIT_BLOB_SHA1, (1, "dev"), git_blob_sha1(file.read_bytes()))
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "deployment")
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield DataConfig(name="entailmentbank", url=f"http://127.0.0.1:{server.server_port}"), file
        server.shutdown()


def test_a_download_is_cached_and_a_damaged_cache_is_fetched_again(mirror):
    config, file = mirror
    (cached,) = config.load("dev").files
    cached.write_text("torn")
    assert config.load("dev").problems[0].id == "x"
    file.unlink()
    assert config.load("dev").problems[0].id == "x"


def test_a_changed_or_missing_download_is_refused(mirror):
    config, file = mirror
    file.write_text("something else")
    with pytest.raises(TreewardError, match="does not match its pinned checksum"):
        config.load("dev")
    with pytest.raises(TreewardError, match="404"):
        config.load("train")


def test_without_a_network_the_error_says_so(mirror):
    with socket.socket() as closed, pytest.raises(TreewardError, match=r"No network connection.*data\.root"):
        closed.bind(("127.0.0.1", 0))
        DataConfig(name="entailmentbank", url=f"http://127.0.0.1:{closed.getsockname()[1]}").load("dev")
