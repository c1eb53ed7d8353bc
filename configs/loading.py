"""From Hydra's overrides to checked dataclasses."""

import itertools
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple, cast

from hydra import compose, initialize_config_module
from hydra.core.config_store import ConfigStore
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.errors import HydraException, InstantiationException, OverrideParseException
from hydra.utils import instantiate
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from actors.rewards.base import Reward
from configs.fields import flattened
from configs.schema import Config
from entailment.errors import InputError, require
from search.base import Search

BY_ROLE = ("client.addresses.", "client.fingerprints.")
"""These mappings start empty, so Hydra would ask for a `+` before each key. It is added for the user."""

ConfigStore.instance().store("schema", Config)
OmegaConf.register_new_resolver(
    "by_task", lambda task, *values: values[min(task, len(values)) - 1], replace=True
)


class Override(NamedTuple):
    key: str
    value: Any


def load_config(overrides: Sequence[str]) -> Config:
    with _explaining():
        composed = _composed(overrides)
        unknown = set(composed) - set(Config.__dataclass_fields__)
        require(not unknown, f"Unknown setting {', '.join(map(str, unknown))}.")
        return replace(cast(Config, OmegaConf.to_object(composed)), overrides=list(overrides))


def sweep(overrides: Sequence[str], multirun: bool = True) -> list[list[str]]:
    """Every combination of overrides such as `seed=0,1,2`, in the order of Hydra's own sweeper.

    An experiment may bring a sweep of its own, for the keys that the overrides leave open.
    """
    runs, taken = [], set(map(key_of, overrides))
    for key in taken:
        require(not key.startswith(("hydra.", "hydra/")), f"{key} has no effect. Results go to run_dir.")
    with _explaining():
        for own in _combinations(overrides) if multirun else [list(overrides)]:
            preset = _composed(own, True).hydra.sweeper.params if "experiment" in taken else None
            extra = [f"{key}={values}" for key, values in (preset or {}).items() if key not in taken]
            runs += [[*own, *more] for more in _combinations(extra)]
    return runs


def key_of(override: str) -> str:
    return override.lstrip("+~").partition("=")[0]


def parsed(override: str) -> Override:
    """Equal for every spelling of one value: `1e-5` and `0.00001`, or a path with and without a last `/`."""
    with _explaining():
        value = OverridesParser.create().parse_overrides([override])[0].value()
    return Override(key_of(override), os.path.normpath(value) if value and isinstance(value, str) else value)


def copies_of(key: str, overrides: Sequence[str]) -> list[str]:
    """The settings that take their value from this one, by an interpolation such as `${ppo.rate}`."""
    unresolved = flattened(cast(dict[str, Any], OmegaConf.to_container(_composed(overrides))))
    return [name for name, value in unresolved.items() if f"${{{key}}}" in str(value)]


def _composed(overrides: Sequence[str], with_hydra: bool = False) -> DictConfig:
    with initialize_config_module("configs", version_base="1.3"):
        return compose("treeward", [f"++{o}" if o.startswith(BY_ROLE) else o for o in overrides], with_hydra)


def _combinations(overrides: Sequence[str]) -> list[list[str]]:
    choices = [
        [f"{one.get_key_element()}={value}" for value in one.sweep_string_iterator()]
        if one.is_sweep_override()
        else [text]
        for one, text in zip(
            OverridesParser.create().parse_overrides(list(overrides)), overrides, strict=True
        )
    ]
    return [list(combination) for combination in itertools.product(*choices)]


def build_reward(config: Config) -> Reward:
    return _built("reward", config.reward, Reward, "`roles`")


def build_search(config: Config) -> Search:
    return _built("search", config.search, Search, "`needs_controller`")


def named_search(name: str) -> Search:
    require(name.isidentifier(), f"Unknown search {name!r}.")
    return build_search(load_config([f"search={name}"]))


def _built(kind: str, settings: dict[str, Any], protocol: type, member: str) -> Any:
    try:
        built = instantiate(settings, _convert_="all")
    except InstantiationException as error:
        cause = " ".join(str(error.__cause__ or error).split())
        raise InputError(f"Cannot build the {kind} {settings.get('_target_')}: {cause}") from error
    require(
        isinstance(built, protocol), f"{settings.get('_target_')} is no {kind}: it needs {member} and a call."
    )
    return built


@contextmanager
def _explaining() -> Iterator[None]:
    try:
        yield
    except (HydraException, OmegaConfBaseException, TypeError, ValueError) as error:
        raise InputError(_explained(error)) from error


def _explained(error: Exception) -> str:
    """Hydra's message and its cause, without the search path and the advice to add a mistyped key."""
    if isinstance(error, OverrideParseException):
        key = error.override.partition("=")[0]
        return (
            f"""Cannot read {error.override!r}. Use KEY=VALUE, and quote odd values twice: "{key}='...'"."""
        )
    lines = f"{error}\n{error.__cause__ or ''}".split("Config search path")[0].splitlines()
    noise = ("To append", "full_key", "reference_type", "object_type", "See https")
    return " ".join(line.strip() for line in lines if line.strip() and not line.strip().startswith(noise))
