"""Runs a Hydra command once, or for every combination of a sweep."""

import importlib
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from urllib.parse import quote

from omegaconf import OmegaConf

from cluster.deployment import Deployment
from cluster.ray_session import prepare_ray
from configs.fields import marks_of
from configs.idle import idle_overrides
from configs.job import Job
from configs.loading import key_of, load_config, sweep
from configs.schema import Config
from entailment.errors import InputError, TreewardError, require
from treeward.console import note
from treeward.runs.folder import was_begun_with
from treeward.training.sharing import Shared

LONGEST_LABEL = 120


def run(command: Sequence[str], overrides: Sequence[str], multirun: bool, show: bool) -> int:
    """`command` is its name and any subject, such as `fit policy`."""
    jobs = plan(" ".join(command), overrides, multirun)
    if show:
        for job in jobs:
            print(OmegaConf.to_yaml(job.config), end="")
        return 0
    if command[0] in ("train", "evaluate"):
        prepare_ray(jobs[0].ray_address)  # The next line imports a user's own code, which may import Ray.
    refuse_idle(jobs)
    with Deployment() as deployment:
        start = importlib.import_module(f"treeward.commands.{command[0]}").run
        if command[0] == "train":
            start = partial(start, shared=Shared(deployment))
        if len(jobs) == 1:
            start(jobs[0])
            return 0
        failed = [job for job in jobs if not _succeeds(start, job)]
    if failed:
        note(f"\n{len(failed)} of {len(jobs)} runs failed. Repeat the command to resume them:")
        note("\n".join(f"  {' '.join(job.config.overrides)}" for job in failed))
    return int(bool(failed))


def plan(command: str, overrides: Sequence[str], multirun: bool) -> list[Job]:
    """All settings are loaded at once, so that a mistake in the last run stops the first."""
    configs = [load_config(own) for own in sweep(overrides, multirun)]
    return [Job(command, replace(config, label=_label(config, configs))) for config in configs]


def refuse_idle(jobs: Sequence[Job]) -> None:
    """An override must act in at least one of the jobs that it is given to."""
    idle: list[dict[str, str]] = [{} for _ in jobs]
    for number, job in enumerate(jobs):
        with suppress(InputError):  # A job that cannot be built fails in its turn, and the others go on.
            idle[number] = idle_overrides(job)
    for override, reason in {override: why for own in idle for override, why in own.items()}.items():
        given = [number for number, job in enumerate(jobs) if override in job.config.overrides]
        if all(override in idle[number] for number in given):
            problem = f"{override} has no effect on this `treeward {jobs[0].command}`: {reason}."
            # A stored run must stay reachable by the command that began it.
            resumes = any(was_begun_with(jobs[number], key_of(override)) for number in given)
            require(resumes, f"{problem} Leave it out.")
            note(problem)


def _succeeds(start: Callable[[Job], None], job: Job) -> bool:
    note(f"\ntreeward {' '.join((job.command, *job.config.overrides))}")
    try:
        start(job)
    except BrokenPipeError:
        raise
    except Exception as error:
        note(f"treeward: {error}" if isinstance(error, TreewardError) else traceback.format_exc())
        return False
    return True


def _label(config: Config, configs: Sequence[Config]) -> str:
    """Runs that are given one `run_dir` each get a folder in it, named for the overrides that differ."""
    siblings = [other for other in configs if config.run_dir and other.run_dir == config.run_dir]
    own = [one for one in config.overrides if any(one not in other.overrides for other in siblings)]
    label = "_".join(quote(one, safe="=") for one in own if not marks_of(key_of(one)).operational)
    return label[:LONGEST_LABEL]
