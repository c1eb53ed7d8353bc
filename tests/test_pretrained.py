"""Loading a model fetches no code, and asks nothing of any service."""

from unittest import mock

from transformers import AutoModel, PreTrainedModel, modeling_utils

from modeling.pretrained import load_pretrained


def test_no_kernel_of_the_hub_is_used(tiny_albert):
    with mock.patch.object(PreTrainedModel, "set_use_kernels", autospec=True) as chosen:
        load_pretrained(AutoModel, tiny_albert).train()
    assert [call.args[1] for call in chosen.call_args_list] == [False]


def test_old_weights_are_found_without_a_request_to_convert_them(monkeypatch):
    """transformers' search for weights meets a mock of a repository that has only `.bin` ones."""
    monkeypatch.setenv("DISABLE_SAFETENSORS_CONVERSION", "0")
    monkeypatch.setattr(
        modeling_utils, "cached_file", lambda _, file, **__: file if file.endswith(".bin") else None
    )
    monkeypatch.setattr(modeling_utils, "has_file", lambda *_, **__: False)
    monkeypatch.setattr(modeling_utils, "is_offline_mode", lambda: False)
    monkeypatch.setattr(modeling_utils, "Thread", conversion := mock.Mock())

    def find(name, **_):
        return modeling_utils._get_resolved_checkpoint_files(name, None, None, None, None, False)[0]

    assert load_pretrained(mock.Mock(from_pretrained=find), "old/weights") == ["pytorch_model.bin"]
    assert not conversion.called
    monkeypatch.delenv("DISABLE_SAFETENSORS_CONVERSION")
    find("old/weights")
    assert conversion.called
