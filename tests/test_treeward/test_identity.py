"""Which commands are the same run."""

import json
import re
import sys
from dataclasses import asdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from configs.fields import default_of, flattened, known_keys, marks_of
from configs.job import Job
from configs.loading import load_config
from entailment.errors import InputError
from entailment.settings import require_local
from treeward.runs.folder import open_run
from treeward.runs.identity import CODE
from treeward.runs.own_code import INSTALLATION, SHIPPED, own_code
from treeward.training.sharing import Shared

OWN = """
from actors.rewards.base import StepReward
from own_parts import fees

class Own:
    roles, needs_controller = (), False

    def __call__(self, *_):
        import own_late
"""


def folder_of(*overrides, command="train", **files):
    with open_run(Job(command, load_config(overrides)), **files) as run:
        (run.folder / "history.jsonl").touch()
        return run.folder


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def code(tmp_path, monkeypatch):
    files = {
        "own.py": OWN,
        "own_late.py": "",
        "own_unused.py": "",
        "own_parts/__init__.py": "",
        "own_parts/fees.py": "from .rates import RATE\n",
        "own_parts/rates.py": "RATE = 1\n",
    }
    (folder := tmp_path / "code/own_parts").mkdir(parents=True)
    for name, text in files.items():
        (folder.parent / name).write_text(text)
    monkeypatch.syspath_prepend(folder.parent)
    yield folder.parent
    for name in [name for name in sys.modules if name == "own" or name.startswith("own_")]:
        del sys.modules[name]


def edit(file):
    file.write_text(file.read_text() + "EDITED = True\n")


def test_the_default_folder_follows_the_settings_and_the_data(tmp_path):
    assert folder_of() == folder_of("cluster.actor_threads=1") != folder_of("seed=1")
    assert folder_of() == folder_of("policy.thinning=0") != folder_of("policy.thinning=0.5")
    (data := tmp_path / "train.jsonl").write_text("a")
    first = folder_of(data=[data])
    data.write_text("b")
    assert folder_of(data=[data]) != first
    (model := tmp_path / "model").mkdir()
    first = folder_of("policy.folder=model")
    data.rename(model / "weights")
    assert folder_of("policy.folder=model") != first


def test_a_run_is_never_overwritten(tmp_path):
    with open_run(Job("train", load_config(["run_dir=run", "ppo.clip=2"]))):
        pass  # A mistake that trained nothing is forgotten.
    assert folder_of("run_dir=run") == folder_of("run_dir=run", "data.split=test")
    with pytest.raises(InputError, match=r"ppo\.clip was 0\.2 and is now 0\.1"):
        folder_of("run_dir=run", "ppo.clip=0.1")
    with pytest.raises(InputError, match=r"policy\.trust was 0\.4 and is now 0\.5"):
        folder_of("run_dir=run", "policy.trust=0.5")
    with pytest.raises(InputError, match="holds other files"):
        folder_of(f"run_dir={tmp_path}")
    with (
        open_run(Job("train", load_config(["run_dir=busy"]))),
        pytest.raises(InputError, match="Another process"),
    ):
        folder_of("run_dir=busy")


def test_one_evaluation_takes_several_splits_and_notices_a_change_in_each(tmp_path):
    dev, test = tmp_path / "dev.jsonl", tmp_path / "test.jsonl"
    job = ["run_dir=run", f"model={tmp_path / 'absent'}"]
    for file in (dev, test, dev):
        file.write_text("a")
        assert folder_of(*job, command="evaluate", scored=[file]) == tmp_path / "run"
    for file in (dev, test):
        file.write_text("b")
        with pytest.raises(InputError, match=f"{file.name} has changed"):
            folder_of(*job, command="evaluate", scored=[file])


@pytest.mark.parametrize(("command", "section"), [("train", "reward"), ("evaluate", "search")])
def test_a_users_code_and_what_it_imports_identify_the_run(code, command, section):
    own = f"{section}._target_=own.Own"
    seen = [folder_of(own, command=command)]
    folder_of(own, "run_dir=named", command=command)
    edit(code / "own_unused.py")
    assert folder_of(own, command=command) == seen[0]
    for name in ("own_parts/rates.py", "own_late.py", "own.py"):
        edit(code / name)
        seen.append(folder_of(own, command=command))
        with pytest.raises(InputError, match=f"the code of {section} has changed"):
            folder_of(own, "run_dir=named", command=command)
    assert len(set(seen)) == 4


def test_treewards_own_code_and_other_libraries_do_not_count(code):
    __import__("own")
    names = ["own.Own", "actors.rewards.guarded.Guarded", "json.loads"]
    assert set(own_code(names)) == {"own", "own_late", "own_parts", "own_parts.fees", "own_parts.rates"}


def test_a_module_among_treewards_counts_unless_a_preset_names_it():
    presets = "".join(path.read_text() for path in (INSTALLATION / "configs").rglob("*.yaml"))
    assert set(re.findall(r"_target_: (\S+)\.\w+", presets)) == SHIPPED
    assert set(own_code(["actors.rewards.base.Reward"])) == {"actors.rewards.base"}


def test_a_run_from_before_code_counted_is_found_and_then_held_to_its_code(code, capsys):
    own = "reward._target_=own.Own"
    old = (new := folder_of(own)).rename(new.with_name("train-0123abcd"))
    manifest = json.loads((old / "run.json").read_text())
    del manifest["identity"][f"{CODE}reward"]
    (old / "run.json").write_text(text := json.dumps(manifest | {"format_version": 1}))
    assert folder_of(own) == folder_of(own) == old and (old / "run.json").read_text() == text
    assert capsys.readouterr().err.count("taken to be unchanged") == 1
    edit(code / "own_late.py")
    assert folder_of(own) != old


def test_runs_share_a_stage_only_if_all_that_decides_it_agrees(tmp_path):
    (data := tmp_path / "train.jsonl").write_text("a")
    (first := folder_of(data=[data])).joinpath("warm_start").mkdir()
    shared = Shared(None, [first])
    for override in ("ppo.rate=1", "reward=fixed", "seed=1", "policy.dropout=0", "warm_start.rate=1"):
        source = shared.take("warm_start", folder_of(override, data=[data]))
        assert (source == first) == override.startswith(("ppo", "reward"))
    data.write_text("b")
    assert shared.take("warm_start", folder_of(data=[data])) != first


def test_a_setting_that_counts_unless_default_has_that_default_in_every_command():
    """The changelog says how to resume a run that began before each of the exceptions."""
    loaded = flattened(asdict(load_config([])))
    optional = [key for key in known_keys() if marks_of(key).unless_default]
    assert [key for key in optional if loaded[key] != default_of(key)] == [
        f"policy.{name}" for name in ("encode_once", "copy_words", "scorer_epochs")
    ]


def test_a_job_refuses_a_url_for_its_storage(monkeypatch):
    monkeypatch.setenv("RAY_JOB_CONFIG_JSON_ENV_VAR", "{}")
    monkeypatch.setenv("TREEWARD_STORAGE", "gs://bucket")
    with pytest.raises(InputError, match="TREEWARD_STORAGE must be a local or mounted path"):
        folder_of()


@given(st.from_regex(r"[A-Za-z][a-z0-9+]{1,8}://[a-z/]{1,9}", fullmatch=True))
def test_any_scheme_is_a_url_and_a_leading_dot_makes_it_a_path(url):
    require_local(f"./{url}", "run_dir")
    with pytest.raises(InputError, match="is a URL"):
        require_local(url, "run_dir")
