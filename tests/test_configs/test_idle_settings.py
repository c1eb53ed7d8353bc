"""A setting acts or is refused."""

import re

import pytest

from entailment.errors import InputError
from treeward.cli import main
from treeward.commands.sweep import plan, refuse_idle
from treeward.runs.folder import open_run

BANK = "data=entailmentbank data.root=bank"
ACTING = f"""
train {BANK} data.task=2 run_dir=runs/a
train reward=guarded,nldr seed=0,1 run_dir=runs/sweep
train scale=cluster {BANK} cluster.address=auto cluster.autoscale=true client.ready_seconds=1800
train client.addresses.relation=10.0.0.5:50052
train experiment=nldr_table7 scale=gpu {BANK} data.split=test
train experiment=nldr relation.samples=9 relation_training.rate=1
train {BANK} data.task=2 data.mix=[1] policy.folder=shipped warm_start.epochs=0 ppo.rate=1e-4
train policy.folder=a policy.scorer_epochs=0 warm_start.epochs=1 warm_start.rate=3e-4 ppo.updates=2
train policy=t5_only policy.scorer_epochs=0
train reward=nli,fixed models.nli=other
train policy.scorer_epochs=0,2 policy.trust=0.3,0.5
fit policy {BANK} data.mix=[2] policy=lora policy.lora_rank=32 policy.thinning=0.8 policy.scorer_epochs=0
fit policy policy.thinning=0.2 policy.scorer_epochs=6 warm_start.epochs=0 warm_start.head_rate=4e-3
fit controller {BANK} data.task=2 model=a policy.device=cpu experiment=speh
fit retriever {BANK} data.corpus=a data.split=test retriever.facts=9
fit verifier {BANK} data.task=2 scale=gpu
fit relation relation.split=dev seed=1
evaluate {BANK} search=greedy,consensus,metgen,speh,hybrid model=a controller.folder=b
evaluate {BANK} data.task=3 retriever.folder=shipped retriever.facts=9 search=greedy,consensus
evaluate {BANK} experiment=metgen,feasibility_none,speh scale=gpu data.split=test seed=1
evaluate search=speh,hybrid search.abductions=2
evaluate search=hybrid search.abductions=0
evaluate +search.beam=10 workers.count=2
evaluate experiment=nldr rollout.stop_similarity=0.9
serve chunker scale=cluster server.host=0.0.0.0 models.device=cuda
serve relation scale=cluster server.port=50052
serve judge reward=llm_deepseek
"""
IDLE = """
evaluate search=hybrid search.abductions=2
evaluate search=hybrid search.abductions=0,1
evaluate search=speh search.facts=5
evaluate search=greedy,consensus controller.folder=a
evaluate search=speh controller.margin=1
evaluate policy.trust=0.9
evaluate policy=lora
evaluate reward=nli
evaluate retriever.facts=5
evaluate data.mix=[2]
evaluate seed=1
train policy.scorer_epochs=0 policy.trust=0.9
train policy=t5_only policy.trust=0.9
train policy=overlap_only policy.trust=0.9
train policy=t5_only policy.scorer_epochs=2
train policy.folder=shipped warm_start.epochs=0 policy.trust=0.9
train policy.folder=shipped policy.lora_rank=4
train policy.folder=shipped policy=t5_only
train warm_start.epochs=0 warm_start.batch_size=2
train ppo.updates=0 ppo.rate=1
train search=speh
train experiment=speh
train model=a
train data.corpus=a
train data.url=a
train relation.samples=9
train scoring.bleurt=a
train models.judge=a
train reward=fixed server.threads=2
train reward=eq5 +reward.unconnected=0
train client.addresses.relation=127.0.0.1:1 models.relation=fit
train client.addresses.judge=127.0.0.1:1
train server.port=1
train cluster.autoscale=true
train label=a
fit policy ppo.rate=1
fit policy rollout.temperature=2
fit controller controller.folder=a
fit controller data.split=test
fit relation data=entailmentbank
serve relation models.nli=a
serve relation run_dir=a
"""


def jobs_of(line):
    words = line.split()
    length = 2 if words[0] in ("fit", "serve") else 1
    return plan(" ".join(words[:length]), words[length:], multirun=True)


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("line", ACTING.strip().splitlines())
def test_a_setting_that_acts_in_any_run_is_accepted(line, capsys):
    refuse_idle(jobs_of(line))
    assert not capsys.readouterr().err


@pytest.mark.parametrize("line", IDLE.strip().splitlines())
def test_one_that_acts_in_none_is_refused_by_name(line):
    key = line.split()[-1].partition("=")[0]
    with pytest.raises(InputError, match=rf"^{re.escape(key)}=\S+ has no effect"):
        refuse_idle(jobs_of(line))


def test_the_refusal_is_one_line_and_comes_before_any_work(tmp_path, capsys):
    assert main(["evaluate", "-m", "search=hybrid", "search.abductions=2", "search.beam=2,3"]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert "the policy proposes no abductions" in line and not list(tmp_path.iterdir())


def test_a_member_of_a_sweep_can_be_resumed_alone():
    member = "train reward=fixed models.nli=other run_dir=runs"
    with open_run(jobs_of(member.replace("fixed", "fixed,nli"))[0]) as run:
        (run.folder / "history.jsonl").touch()
    refuse_idle(jobs_of(member))
    for other in ("seed=1", "controller.margin=1"):
        with pytest.raises(InputError, match="has no effect"):
            refuse_idle(jobs_of(f"{member} {other}"))
