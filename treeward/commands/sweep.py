"""Runs a Hydra command once, or for every combination of a sweep."""

import importlib
import traceback
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from urllib.parse import quote

from omegaconf import OmegaConf

from cluster.deployment import Deployment
from configs.loading import key_of, load_config, sweep
from configs.schema import Config
from entailment.errors import TreewardError
from treeward.console import note
from treeward.runs.folder import is_operational
from treeward.training.sharing import Shared

LONGEST_LABEL = 120


def run(command: Sequence[str], overrides: Sequence[str], multirun: bool, show: bool) -> int:
    """`command` is its name and any subject, such as `fit policy`."""
    for key in map(key_of, overrides):
        if key.startswith("hydra."):
            note(f"{key} has no effect. Results go to run_dir.")
    runs = sweep(overrides, multirun)
    configs = _labelled([load_config(own) for own in runs])  # a mistake in the last stops the first
    with Deployment() as deployment:
        job = _show if show else _job(command, Shared(deployment))
        if len(configs) == 1:
            job(configs[0])
            return 0
        failed = [config for config in configs if not _succeeds(job, config, command)]
    if failed:
        note(f"\n{len(failed)} of {len(configs)} runs failed. Repeat the command to resume them:")
        note("\n".join(f"  {' '.join(config.overrides)}" for config in failed))
    return int(bool(failed))


def _job(command: Sequence[str], shared: Shared) -> Callable[[Config], None]:
    job = partial(importlib.import_module(f"treeward.commands.{command[0]}").run, *command[1:])
    return partial(job, shared=shared) if command[0] == "train" else job


def _show(config: Config) -> None:
    print(OmegaConf.to_yaml(config), end="")


def _succeeds(job: Callable[[Config], None], config: Config, command: Sequence[str]) -> bool:
    note(f"\ntreeward {' '.join((*command, *config.overrides))}")
    try:
        job(config)
    except BrokenPipeError:
        raise
    except Exception as error:
        note(f"treeward: {error}" if isinstance(error, TreewardError) else traceback.format_exc())
        return False
    return True


def _labelled(configs: list[Config]) -> list[Config]:
    """Runs that are given one `run_dir` each get a folder in it."""
    labelled = []
    for config in configs:
        siblings = [other for other in configs if config.run_dir and other.run_dir == config.run_dir]
        own = [one for one in config.overrides if any(one not in other.overrides for other in siblings)]
        label = "_".join(quote(one, safe="=") for one in own if not is_operational(key_of(one)))
        labelled.append(replace(config, label=label[:LONGEST_LABEL]))
    return labelled
