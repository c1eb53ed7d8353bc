"""Treeward: distributed reinforcement learning of entailment trees."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from entailment.errors import InputError
    from treeward.proving.explanation import Explanation
    from treeward.proving.prover import Prover
    from treeward.proving.verification import Verification

__all__ = ["Explanation", "InputError", "Prover", "Verification"]
_HOMES = {
    "Explanation": "treeward.proving.explanation",
    "InputError": "entailment.errors",
    "Prover": "treeward.proving.prover",
    "Verification": "treeward.proving.verification",
}


def __getattr__(name: str) -> Any:
    """On first use, so that the command line starts without torch."""
    if name not in _HOMES:
        raise AttributeError(f"module 'treeward' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
