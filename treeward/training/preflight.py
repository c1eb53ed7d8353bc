"""Checks that the models which a run names exist, so that a typing mistake fails before any of them loads."""

from collections.abc import Sequence
from pathlib import Path

from configs.job import FITTED
from entailment.errors import InputError, require
from modeling.manifest import model_folder
from policy.config import PolicyConfig
from reward_servers.model_config import ModelsConfig
from reward_servers.roles import Role


def check_policy(config: PolicyConfig, trained: Path) -> None:
    """Once the model has been trained, it no longer needs what it started from."""
    if trained.exists():
        return
    if config.folder is None:
        check_pretrained(config.model, "policy.model")
    else:
        model_folder(config.folder, "policy.folder", "policy")


def check_servers(models: ModelsConfig, roles: Sequence[Role]) -> None:
    for role in roles:
        name = getattr(models, role)
        if role in (*FITTED, Role.VERIFIER):
            if name not in ("shipped", "fit"):
                model_folder(name, f"models.{role}", role)
        elif (role, name) != (Role.CHUNKER, "rules"):
            check_pretrained(name, f"models.{role}")


def check_pretrained(name: str, setting: str) -> None:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if (folder := Path(name).expanduser()).is_dir() or name.startswith(("/", ".", "~")):
        require((folder / "config.json").is_file(), f"{setting}: {folder / 'config.json'} does not exist.")
        return
    try:
        if not isinstance(try_to_load_from_cache(name, "config.json"), str):
            hf_hub_download(name, "config.json")
    except (OSError, ValueError) as error:
        raise InputError(
            f"{setting}: {name!r} is no folder, and no hub name that this machine can download. "
            f"({str(error).strip().splitlines()[0]})"
        ) from error
