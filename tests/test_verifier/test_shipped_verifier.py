"""The verifier that ships, in this process and behind gRPC."""

from itertools import permutations

import pytest
import torch

from cluster.servers.pool import local_servers
from entailment.errors import InputError
from entailment.inference import Inference
from modeling.batching import pad
from modeling.hardware import Hardware
from modeling.manifest import SHIPPED
from reward_servers.model_config import ModelsConfig
from reward_servers.models.entailment import EntailmentModel
from reward_servers.models.loading import LocalModels
from reward_servers.roles import RewardUnavailable, Role
from reward_servers.serving.client import RewardClient
from reward_servers.serving.config import ClientConfig, ServerConfig
from verifier.step import judge_steps

CONFIG = ModelsConfig(precision="fp32")
LOOSE = Inference(
    ("Friction produces heat.", "Rubbing your hands together causes friction."),
    "Rubbing your hands together produces heat.",
)
STEPS = [
    LOOSE,
    LOOSE._replace(premises=(LOOSE.premises[0], "Owls hunt mice at night.")),
    Inference(("Pim is a blorket.", "Every blorket is a snad."), "Pim is a snad."),
    Inference(("Pim is a blorket.", "Every blarket is a snad."), "Pim is a snad."),
    Inference(("Pim is a blorket.", "No blorket is a snad."), "Pim is a snad."),
    Inference(
        ("The crate weighs 12 kg.", "Any crate that weighs over 20 kg is heavy."), "The crate is heavy."
    ),
]


@pytest.fixture(scope="module")
def models():
    return LocalModels(CONFIG)


def test_everyday_and_formal_steps_are_told_from_their_near_misses(models):
    names = [verdict.name for verdict in judge_steps(models, STEPS)]
    assert names == ["valid", "unknown", "valid", "unknown", "invalid", "unknown"]


@pytest.mark.parametrize("step", [STEPS[0], STEPS[2]])
def test_order_changes_nothing_and_a_spare_premise_is_named(models, step):
    orders = list(permutations([*step.premises, "Granite is a kind of rock."]))
    verdicts = judge_steps(models, [step._replace(premises=order) for order in orders])
    assert len({verdict.p_valid for verdict in verdicts}) == 1
    assert [verdict.idle for verdict in verdicts] == [
        (order.index("Granite is a kind of rock."),) for order in orders
    ]


def test_a_server_answers_as_this_process_does(models, tmp_path):
    with (
        local_servers([Role.VERIFIER], CONFIG, ServerConfig(), tmp_path) as servers,
        RewardClient(ClientConfig(addresses=servers.addresses())) as client,
    ):
        for remote, local in zip(judge_steps(client, STEPS), judge_steps(models, STEPS), strict=True):
            assert remote[:2] == pytest.approx(local[:2], abs=1e-4) and remote.idle == local.idle
        with pytest.raises(RewardUnavailable, match="at least one premise"):
            client.ask(Role.VERIFIER, [("a conclusion alone",)])


def test_a_step_too_long_for_the_model_is_refused(models):
    with pytest.raises(InputError, match="too long"):
        models.ask(Role.VERIFIER, [("some odd word " * 2000, "another thing entirely")])


@pytest.mark.parametrize("repeats", [1, 7])
@torch.inference_mode()
def test_the_quick_forward_pass_equals_that_of_transformers(repeats):
    """Past 128 tokens, distances share buckets and the cached positions no longer reach."""
    model = EntailmentModel.load(str(SHIPPED / "verifier"), Hardware.choose("cpu", "fp32"))
    rows = [model.encode(step).ids * repeats for step in STEPS[:3]]
    ids, real = pad(rows, torch.device("cpu"))
    plain = model.encoder(input_ids=ids, attention_mask=real.long()).last_hidden_state
    torch.testing.assert_close(model.states(rows)[real], plain[real], atol=1e-3, rtol=1e-3)
