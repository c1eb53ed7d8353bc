"""From Hydra's overrides to checked dataclasses."""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast

from hydra import compose, initialize_config_module
from hydra.core.config_store import ConfigStore
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.errors import HydraException, InstantiationException, OverrideParseException
from hydra.utils import instantiate
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from actors.rewards.base import Reward
from configs.schema import Config
from entailment.errors import InputError, require
from search.base import Search

BY_ROLE = ("client.addresses.", "client.fingerprints.")
"""Mappings that start empty, whose keys Hydra would otherwise want a `+` for."""

ConfigStore.instance().store("schema", Config)
OmegaConf.register_new_resolver(
    "by_task", lambda task, *values: values[min(task, len(values)) - 1], replace=True
)


def load_config(overrides: Sequence[str]) -> Config:
    try:
        with initialize_config_module("configs", version_base="1.3"):
            composed = compose(
                "treeward", [f"++{one}" if one.startswith(BY_ROLE) else one for one in overrides]
            )
        unknown = set(composed) - set(Config.__dataclass_fields__)
        require(not unknown, f"Unknown setting {', '.join(map(str, unknown))}.")
        return replace(cast(Config, OmegaConf.to_object(composed)), overrides=list(overrides))
    except (HydraException, OmegaConfBaseException, TypeError, ValueError) as error:
        raise InputError(_explained(error)) from error


def sweep(overrides: Sequence[str]) -> list[list[str]]:
    """Every combination of overrides such as `seed=0,1,2`, in the order of Hydra's own sweeper."""
    try:
        parsed = OverridesParser.create().parse_overrides(list(overrides))
        choices = [
            [f"{one.get_key_element()}={value}" for value in one.sweep_string_iterator()]
            if one.is_sweep_override()
            else [text]
            for one, text in zip(parsed, overrides, strict=True)
        ]
    except HydraException as error:
        raise InputError(_explained(error)) from error
    return [list(combination) for combination in itertools.product(*choices)]


def build_reward(config: Config) -> Reward:
    return _built("reward", config.reward, Reward, "`roles`")


def build_search(config: Config) -> Search:
    return _built("search", config.search, Search, "`needs_controller`")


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
