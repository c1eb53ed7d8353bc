import io
import tarfile
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from random import Random

import pytest
from transformers import AutoTokenizer, DebertaV2Config, DebertaV2ForSequenceClassification

from entailment.download import git_blob_sha1
from entailment.errors import InputError, TreewardError
from learner.checkpoints import Checkpoints
from learner.config import FitConfig
from learner.supervised import fit
from reward_servers.fitting import sources
from reward_servers.fitting.config import MonotonicityFitConfig, RelationFitConfig
from reward_servers.fitting.help_contexts import read_help_contexts
from reward_servers.fitting.inflection import VERB_FORMS, conjugate
from reward_servers.fitting.monotonicity import MonotonicityFit
from reward_servers.fitting.pairs import TABLE_1, PhrasePair, split_of
from reward_servers.fitting.relation import RelationFit, f1_by_relation
from reward_servers.fitting.rule_pairs import negated
from reward_servers.logic.relations import Relation, read_symbols
from reward_servers.model_config import ModelsConfig
from reward_servers.models.loading import load_model
from reward_servers.roles import Role


@pytest.fixture(scope="module")
def tiny_base(tmp_path_factory):
    folder = tmp_path_factory.mktemp("deberta")
    AutoTokenizer.from_pretrained(ModelsConfig.nli).save_pretrained(folder)
    config = DebertaV2Config.from_pretrained(ModelsConfig.nli)
    config.update(
        {"hidden_size": 24, "pooler_hidden_size": 24, "intermediate_size": 24, "num_hidden_layers": 1}
    )
    DebertaV2ForSequenceClassification(config).save_pretrained(folder)
    return str(folder)


@pytest.mark.parametrize(
    ("role", "objective", "config", "question", "figure"),
    [
        (Role.RELATION, RelationFit, RelationFitConfig, ("dog", "animal"), ("trained", "macro_f1")),
        (
            Role.MONOTONICITY,
            MonotonicityFit,
            MonotonicityFitConfig,
            ("no", "dog", "ran"),
            ("help_contexts", "trained"),
        ),
    ],
)
def test_a_fit_learns_and_exports(
    natlog_folder, tiny_base, tmp_path, role, objective, config, question, figure
):
    fitting = objective(
        config(base=tiny_base, data=str(natlog_folder), samples=480, held_out=70, device="cpu"), 0
    )
    steps = fit(fitting, FitConfig(epochs=1, head_rate=1e-2), Checkpoints(tmp_path / "checkpoints"), 0)
    losses = [step.metrics["loss"] for step in steps]
    assert sum(losses[-10:]) / 10 < 0.95 * losses[0]
    fitting.export(tmp_path / "model")
    loaded = load_model(role, ModelsConfig(**{role: str(tmp_path / "model")}))
    assert loaded([question])[0] == pytest.approx(fitting.model([question])[0], abs=0.01)
    assert 0 < fitting.evaluate()[figure[0]][figure[1]] < 1
    if role == Role.RELATION:
        assert {split_of(pair) for pair in fitting.samples(Random(0))} == {"train"}


def test_help_contexts_are_distinct_across_splits(natlog_folder):
    splits = read_help_contexts(natlog_folder / "help_contexts")
    contexts = [context.words for split in splits.values() for context in split]
    assert len(contexts) == len(set(contexts))
    assert len(splits["test"]) > 150


def test_the_pins_are_those_of_the_data(natlog_folder):
    for name in ("phrasis", "breaking_nli", "help_contexts"):
        for file, sha1 in sources.PINS[name]["files"].items():
            assert git_blob_sha1((natlog_folder / name / file).read_bytes()) == sha1


def test_the_words_of_table_1_are_held_out_in_every_form():
    for word in [pair.first for pair in TABLE_1] + ["roses", "non-flower", "nonmammal", "a small rose"]:
        assert split_of(PhrasePair("some", word, Relation.INDEPENDENCE)) == "test"


def test_negating_a_hyponym_gives_cover():
    pair = PhrasePair("move", "run", Relation.REVERSE)
    assert negated(pair, "v", Random(0)) == ("move", "not run", Relation.COVER)
    assert negated(pair.swapped(), "v", Random(0)) == ("run", "not move", Relation.ALTERNATION)


def test_conjugation():
    assert [conjugate("stop by", form) for form in VERB_FORMS][1:] == [
        "stops by",
        "stopped by",
        "stopped by",
        "stopping by",
    ]
    assert [conjugate("take", form) for form in VERB_FORMS] == ["take", "takes", "took", "taken", "taking"]


def test_f1_on_worked_numbers():
    f1 = f1_by_relation(read_symbols("≡≡⊏#"), read_symbols("≡⊏⊏⊏"))
    assert list(f1.values()) == pytest.approx([2 / 3, 1 / 2, 0, 0, 0, 0, 0])


def test_a_download_is_verified_unpacked_and_cached(tmp_path, monkeypatch):
    tarball = io.BytesIO()
    with tarfile.open(fileobj=tarball, mode="w:xz") as archive:
        entry = tarfile.TarInfo("./usr/share/wordnet/data.noun")
        entry.size = 5
        archive.addfile(entry, io.BytesIO(b"nouns"))
    package = b"!<arch>\n" + b"data.tar.xz".ljust(60) + tarball.getvalue()
    monkeypatch.setenv("TREEWARD_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url, files = f"http://127.0.0.1:{server.server_port}", {"base.deb": git_blob_sha1(package)}
        monkeypatch.setattr(
            sources, "PINS", {"wordnet": {"url": url, "files": files, "members": ["data.noun"]}}
        )
        (tmp_path / "base.deb").write_bytes(package + b"changed")
        with pytest.raises(TreewardError, match="does not match its pinned checksum"):
            sources.locate("wordnet", None)
        (tmp_path / "base.deb").write_bytes(package)
        folder = sources.locate("wordnet", None)
        server.shutdown()
    assert (folder / "data.noun").read_bytes() == b"nouns"
    assert sources.locate("wordnet", None) == folder


def test_a_data_folder_must_hold_the_files(tmp_path):
    with pytest.raises(InputError, match="has no help_contexts/help_contexts_test"):
        MonotonicityFit(MonotonicityFitConfig(data=str(tmp_path)), 0)
