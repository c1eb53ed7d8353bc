"""`cpu:1` as a stand-in for a GPU. It computes real values, and fails wherever a tensor was left behind."""

import torch
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves

DEVICE = torch.device("cpu", 1)
ANSWERS = {"device": DEVICE, "is_cuda": True, "is_cpu": False}
BRIDGES = {"copy_", "data", "_has_compatible_shallow_copy_type"}
"""These may take tensors of both devices."""


def is_there(value):
    return isinstance(value, torch.Tensor) and hasattr(value.untyped_storage(), "is_there")


class SecondDevice(TorchFunctionMode):
    """A tensor's place is a mark on its storage, which views share."""

    def __torch_function__(self, function, types, args=(), kwargs=None):
        is_attribute = function.__name__ in ("__get__", "__set__")
        name = getattr(function.__self__, "__name__", "") if is_attribute else function.__name__
        leaves, own = tree_leaves((args, kwargs)), bool(args) and is_there(args[0])
        if own and name in ANSWERS:
            return ANSWERS[name]
        assert not (own and name in ("numpy", "__array__")), f"{name} needs a tensor on the host"
        there = any(map(is_there, leaves))
        left = any(isinstance(one, torch.Tensor) and one.dim() and not is_there(one) for one in leaves)
        host_index = own and name in ("__getitem__", "__setitem__")
        assert not (there and left) or host_index or name in BRIDGES, f"{name} mixes devices"

        if named := [one for one in leaves if isinstance(one, torch.device)]:
            there = named[0] == DEVICE
        elif name in ("cpu", "copy_") or (name == "to" and any(isinstance(one, str) for one in leaves)):
            there = own and name == "copy_"
        result = function(*args, **kwargs or {})
        if name in ("to", "cpu") and own != there:
            result = result.clone()
        for one in tree_leaves(result):
            if there and isinstance(one, torch.Tensor):
                one.untyped_storage().is_there = True
        return result
