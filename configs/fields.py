"""The settings by their dotted keys, such as `ppo.rate`: their values, defaults and marks."""

from collections.abc import Iterator, Mapping
from dataclasses import MISSING, Field, asdict, fields, is_dataclass
from fnmatch import fnmatch
from functools import cache
from typing import Any

from configs.schema import ARGUMENTS, Config
from entailment.settings import Marks


def is_setting(key: str) -> bool:
    """False for a group that spans several sections, such as `scale`."""
    return key.partition(".")[0] in Config.__dataclass_fields__


def within(key: str, section: str) -> bool:
    return f"{key}.".startswith(f"{section}.")


def marks_of(key: str) -> Marks:
    """The field's own marks, with those of the sections around it."""
    marks, path = Marks(), list(_fields_along(key))
    for field in path:
        marks |= field.metadata.get(Marks, Marks())
    if path and path[-1].default_factory is dict:
        name = key.rpartition(".")[2]
        marks |= next((own for pattern, own in ARGUMENTS.items() if fnmatch(name, pattern)), Marks())
    return marks


def default_of(key: str) -> Any:
    """The default in the dataclass, before any preset. Arguments of a reward or a search have none."""
    return _defaults().get(key, MISSING)


def known_keys() -> list[str]:
    return list(_defaults())


def flattened(settings: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for name, value in settings.items():
        key = f"{prefix}{name}"
        flat |= flattened(value, f"{key}.") if isinstance(value, Mapping) else {key: value}
    return flat


@cache
def _defaults() -> dict[str, Any]:
    return flattened(asdict(Config()))


def _fields_along(key: str) -> Iterator[Field[Any]]:
    section: Any = Config
    for name in key.split("."):
        field = next((one for one in fields(section) if one.name == name), None)
        if field is None:
            return
        yield field
        if not is_dataclass(section := field.default_factory):
            return
