import pytest
import torch

from entailment.errors import InputError
from modeling.gpu_needs import require_usable_gpu
from modeling.hardware import Hardware


@pytest.fixture
def card(monkeypatch):
    def card(capability):
        monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
        monkeypatch.setattr(torch.cuda, "get_arch_list", lambda: ["sm_75", "sm_90a", "compute_120"])
        monkeypatch.setattr(torch.cuda, "get_device_capability", lambda: capability)
        monkeypatch.setattr("modeling.gpu_needs.find_spec", lambda name: True)

    require_usable_gpu.cache_clear()
    yield card
    require_usable_gpu.cache_clear()


def test_an_old_card_is_named(card):
    card((7, 0))
    with pytest.raises(InputError, match=r"capability 7\.0, and this torch needs 7\.5"):
        Hardware.choose()
    assert Hardware.choose("cpu").device.type == "cpu"


def test_a_missing_compiler_and_missing_headers_are_named(card, monkeypatch, tmp_path):
    card((9, 0))
    monkeypatch.setenv("PATH", "")
    monkeypatch.delenv("CC", raising=False)
    with pytest.raises(InputError, match="Install gcc"):
        Hardware.choose()
    monkeypatch.setenv("CC", "cc")
    monkeypatch.setattr("sysconfig.get_path", lambda *names: tmp_path)
    with pytest.raises(InputError, match="Install Python's headers"):
        Hardware.choose()


def test_a_driver_that_cannot_start_its_card_is_named(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    with pytest.raises(InputError, match="driver is too old"):
        Hardware.choose("cuda")
