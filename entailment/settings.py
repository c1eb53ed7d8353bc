"""Marks on a config's fields, which say how each setting bears on the identity of a run.

A run is known by its settings: repeating a command resumes it, and changing one starts another. A field
without marks always counts. The marks of a section hold for every field in it.
"""

import re
from dataclasses import dataclass, field, fields
from typing import Any

from entailment.errors import require

URL = re.compile(r"[a-z][a-z0-9+.-]+:[/:]", re.IGNORECASE)
"""One slash is enough, since `Path` turns `s3://bucket` into `s3:/bucket`."""


@dataclass(frozen=True, kw_only=True)
class Marks:
    operational: bool = False
    """It says where or how fast the work is done, so it never counts and may change when a run resumes."""
    unless_default: bool = False
    """It counts only when it differs from its default. Give this to every new field, so that stored runs
    keep their identity."""
    folder: bool = False
    """It may name a folder, whose contents then count too."""
    ships: str | None = None
    """It names a model folder of this kind, where `shipped` stands for the one inside the package."""
    shipped_by_default: bool = False
    """With `ships`: a command that needs the model takes the shipped one when the setting is empty."""
    hardware: bool = False
    """It also applies to the models that have no device and precision of their own."""
    stages: tuple[str, ...] = ()
    """The supervised stages that it decides. Runs of a sweep share a stage if all such settings agree."""

    def __or__(self, other: "Marks") -> "Marks":
        return Marks(**{f.name: getattr(other, f.name) or getattr(self, f.name) for f in fields(self)})


def setting(default: Any, **marks: Any) -> Any:
    """A dataclass field with `Marks`. A callable default, such as `list` or a section, is a factory."""
    metadata = {Marks: Marks(**marks)}
    if callable(default):
        return field(default_factory=default, metadata=metadata)
    return field(default=default, metadata=metadata)


def require_local(path: object, name: str) -> None:
    """A URL that is taken for a path would silently become a local folder such as `s3:`."""
    require(
        not URL.match(str(path)),
        f"{name} must be a local or mounted path, but {path} is a URL. Mount the storage, and give its path.",
    )
