from pathlib import Path

import pytest

import configs
from configs.loading import build_reward, load_config, sweep
from treeward.cli import main

PRESETS = [f"{path.parent.name}={path.stem}" for path in Path(configs.__file__).parent.glob("*/*.yaml")]


@pytest.mark.parametrize("preset", sorted(PRESETS))
def test_every_preset_loads_alone_and_with_the_papers_settings(preset):
    for overrides in ([preset], list({preset: None, "experiment=nldr": None})):
        assert callable(build_reward(load_config(overrides)))


def test_the_papers_settings():
    config = load_config(["experiment=nldr", "data.task=2", "reward=fixed"])
    assert (config.ppo.gamma, config.ppo.entropy, config.ppo.rate, config.ppo.successor) == (
        0.95,
        1e-3,
        2e-6,
        "parent",
    )
    assert not config.policy.overlap and build_reward(config).score == "fixed"
    assert load_config(["experiment=nldr"]).ppo.entropy == 1e-4


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("ppo.rat=1", "ppo.rat"),
        ("+pop=1", "pop"),
        ("ppo.rate=fast", "fast"),
        ("ppo.problems=0", "must be positive"),
        ("reward=gaurded", "guarded"),
        ("policy.precision=fp16", "fp16 is refused"),
        ("data.root=absent", "absent/dataset/task_1/train.jsonl does not exist"),
        ("data.task=3", "The sample has Tasks 1 and 2"),
        ("reward._target_=absent.Reward", "Cannot build the reward absent.Reward"),
        ("reward._target_=builtins.dict", "is no reward"),
        ("policy.model=./absent", "policy.model: absent/config.json does not exist"),
        ("policy.folder=absent", "not a Treeward model folder"),
        ("models.relation=absent", "not a Treeward model folder"),
        ("run_dir=s3://bucket/run", "s3://bucket/run is a URL"),
        ("run_dir=file:///tmp/run", "is a URL"),
        ("run_dir=dbfs:/runs", "is a URL"),
        ("run_dir=simplecache::gs://bucket", "is a URL"),
        ("hydra.run.dir=elsewhere", "Results go to run_dir"),
        ("seed=0,1", "multirun"),
        ("reward=null", "Config group"),
        ("data.root=copy (2)", "quote"),
        ("client.addresses.relations=127.0.0.1:1", "Unknown role"),
    ],
)
def test_a_mistake_gets_one_line_and_leaves_nothing(capsys, tmp_path, monkeypatch, override, message):
    monkeypatch.chdir(tmp_path)
    assert main(["train", override]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line and not list(tmp_path.iterdir())


def test_a_sweep_is_every_combination():
    assert sweep(["seed=0,1", "data.task=2", "reward=nli,fixed"]) == [
        [f"seed={seed}", "data.task=2", f"reward={reward}"] for seed in "01" for reward in ("nli", "fixed")
    ]
