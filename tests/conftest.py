import os
import string
from contextlib import ExitStack
from pathlib import Path

import pytest
from commands import Command
from hypothesis import HealthCheck, settings

from entailment import synthetic
from entailment.dataset import read_split
from treeward.cli import main

settings.register_profile(
    "quick", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")

WORDS = (
    "is a kind of can use every choose facts. hypothesis: fact: used: conclusion: premise: deduce. abduce."
)


def pytest_collection_modifyitems(items):
    """The files that start Ray take longest, so they come first and the workers finish together."""
    slow = {item.path for item in items if {"toy", "start"} & set(item.fixturenames)}
    items.sort(key=lambda item: item.path not in slow)


@pytest.fixture(scope="session")
def real_data():
    """A folder with `entailmentbank/` and the official scorer's outputs in `scorer/`."""
    if not os.environ.get("TREEWARD_TEST_DATA"):
        pytest.skip("TREEWARD_TEST_DATA does not name the folder of public data")
    return Path(os.environ["TREEWARD_TEST_DATA"])


@pytest.fixture(scope="session")
def toy_root(tmp_path_factory):
    root = tmp_path_factory.mktemp("toy")
    synthetic.write_dataset(root, train=96, dev=16, max_steps=2, distractors=3)
    return root


@pytest.fixture(scope="session")
def toy_problems(toy_root):
    return read_split(toy_root, 1, "train").problems[:6] + read_split(toy_root, 2, "train").problems[:6]


@pytest.fixture(scope="session")
def tiny_t5(tmp_path_factory):
    """A random T5 that knows the synthetic problems' words, with T5's usual dropout."""
    import torch
    from transformers import T5Config, T5ForConditionalGeneration, T5Tokenizer

    words = [*WORDS.split(), *synthetic.NAMES, *synthetic.ABILITIES]
    pieces = ["<pad>", "</s>", "<unk>", "▁", *(f"▁{word}" for word in dict.fromkeys(words))]
    pieces += string.ascii_lowercase + "/>_0"
    tokenizer = T5Tokenizer(vocab=[(piece, -1.0) for piece in pieces], extra_ids=2)
    sizes = {"d_model": 32, "d_kv": 8, "d_ff": 64, "num_layers": 2, "num_heads": 4}
    config = T5Config(vocab_size=len(tokenizer) + 3, decoder_start_token_id=0, **sizes)
    torch.manual_seed(0)
    folder = tmp_path_factory.mktemp("t5")
    T5ForConditionalGeneration(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def make_policy(tiny_t5, toy_problems):
    """New weights that start at zero are made random, so that every part shows in the output."""
    import torch

    from policy.config import PolicyConfig
    from policy.lexical.precedents import Precedents
    from policy.storage import create_policy

    def make(remembers=True, **options):
        torch.manual_seed(0)
        config = PolicyConfig(
            **{"model": tiny_t5, "precision": "fp32", "encode_once": True, "copy_words": True} | options
        )
        policy = create_policy(config, (fact for problem in toy_problems for fact in problem.facts))
        if policy.overlap_scorer and remembers:
            policy.remember(Precedents({}).extended(toy_problems))
            policy.trust = 0.5
        for weight in policy.parameters():
            if not weight.any():
                torch.nn.init.normal_(weight, std=0.1)
        return policy

    return make


@pytest.fixture(scope="session")
def tiny_albert(tmp_path_factory):
    """A random ALBERT that knows the synthetic problems' words, and spells any other."""
    import torch
    from transformers import AlbertConfig, AlbertModel, BertTokenizer

    words = [*WORDS.split(), *synthetic.NAMES, *synthetic.ABILITIES, *string.ascii_lowercase]
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *dict.fromkeys(words)]
    pieces += [f"##{letter}" for letter in string.ascii_lowercase]
    sizes = {"embedding_size": 16, "hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 4}
    config = AlbertConfig(vocab_size=len(pieces), num_hidden_layers=2, max_position_embeddings=512, **sizes)
    torch.manual_seed(0)
    folder = tmp_path_factory.mktemp("albert")
    AlbertModel(config).save_pretrained(folder)
    BertTokenizer(vocab={piece: number for number, piece in enumerate(pieces)}).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def toy(toy_root, tiny_t5, tmp_path_factory):
    """A policy that has learned to write, but not to choose: its scorer's rate was 0."""
    run = tmp_path_factory.mktemp("fit")
    data = [f"data.root={toy_root}", "data.task=2", "policy.precision=fp32", "scoring.traces=0"]
    model = [f"policy.model={tiny_t5}", "policy=overlap_only", "policy.tune_embeddings=true"]
    rates = [
        "warm_start.rate=1e-2",
        "warm_start.head_rate=0",
        "warm_start.epochs=6",
        "policy.scorer_epochs=1",
    ]
    assert main(["fit", "policy", *data, *model, *rates, f"run_dir={run}"]) == 0
    threads = ["cluster.actor_threads=1", "cluster.learner_threads=1"]
    return [
        "train",
        *data,
        *threads,
        f"policy.folder={run / 'model'}",
        "warm_start.epochs=0",
        "ppo.supervised=0",
    ]


@pytest.fixture(scope="session")
def tiny_nli(tiny_albert, tmp_path_factory):
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    folder, labels = tmp_path_factory.mktemp("nli"), {0: "entailment", 1: "other"}
    AutoModelForSequenceClassification.from_pretrained(tiny_albert, id2label=labels).save_pretrained(folder)
    AutoTokenizer.from_pretrained(tiny_albert).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TREEWARD_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def start(tmp_path):
    def start(*arguments, **environment):
        command = Command(tmp_path / f"{len(list(tmp_path.iterdir()))}.log", *arguments, **environment)
        stack.callback(command.kill)
        return command

    with ExitStack() as stack:
        yield start
