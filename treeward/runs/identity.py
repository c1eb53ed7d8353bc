"""What makes two commands the same run: their settings, and the checksums of what those name.

An identity is one flat mapping, as `run.json` stores it. Its digest names the default folder, so the
spelling of its keys is part of the stored format.
"""

import sys
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import MISSING, asdict
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any

from configs.fields import default_of, flattened, is_setting, marks_of
from configs.idle import why_idle
from configs.job import Job
from entailment.checksum import checksum, digest
from modeling.manifest import locate
from treeward.runs.own_code import own_code

Identity = dict[str, Any]
CONTENTS, CODE = "the checksum of ", "the code of "


def settings_of(job: Job) -> dict[str, Any]:
    """The sections that the job reads, as `config.yaml` shows them."""
    everything, settings = asdict(job.config), dict[str, Any]()
    for section in job.sections:
        *parents, name = section.split(".")
        place = reduce(lambda inner, parent: inner.setdefault(parent, {}), parents, settings)
        place[name] = reduce(getitem, section.split("."), everything)
    for key, value in flattened(settings).items():
        if value is None and marks_of(key).shipped_by_default and not why_idle(job, key):
            *parents, name = key.split(".")
            reduce(getitem, parents, settings)[name] = "shipped"
    return settings


def counted_settings(job: Job) -> Identity:
    settings = flattened(settings_of(job))
    return {"command": job.command} | {key: value for key, value in settings.items() if _counts(key, value)}


def identify(job: Job, files: Sequence[Path] = (), corpus: Sequence[str] = ()) -> Identity:
    identity = counted_settings(job)
    for key, value in list(identity.items()):
        if folder := _folder_named(key, value):
            identity[CONTENTS + key] = checksum(folder)
    identity |= {file_key(path): checksum(path) for path in [*files, *_search_file(job)]}
    if corpus:
        identity["corpus"] = digest(corpus)
    for section in {"reward", "search"} & set(job.sections):
        targets = flattened(getattr(job.config, section), ".").items()
        names = [type(getattr(job, section)).__module__, *(v for k, v in targets if k.endswith("._target_"))]
        if modules := own_code(names):
            identity[CODE + section] = digest({name: checksum(file) for name, file in modules.items()})
    return identity


def changes(stored: Mapping[str, Any], now: Mapping[str, Any], ignored: Collection[str] = ()) -> list[str]:
    """In words, why the two are different runs. A setting that one of them lacks has its default there."""
    return [
        change
        for key in dict.fromkeys([*stored, *now])
        if key not in ignored and not marks_of(key).operational
        for change in _change(key, stored.get(key, default_of(key)), now.get(key, default_of(key)))
    ]


def file_key(path: Path) -> str:
    """The same wherever the data set is kept."""
    return "/".join(path.parts[-2:])


def is_checksum(key: str) -> bool:
    return key != "command" and not is_setting(key)


def setting_behind(key: str) -> str:
    """The setting or section whose marks hold for an entry of an identity."""
    key = key.removeprefix(CONTENTS).removeprefix(CODE)
    return "data" if is_checksum(key) else key


def _counts(key: str, value: object) -> bool:
    marks = marks_of(key)
    return not marks.operational and not (marks.unless_default and value == default_of(key))


def _folder_named(key: str, value: object) -> Path | None:
    marks = marks_of(key)
    if not isinstance(value, str) or not (marks.folder or marks.ships):
        return None
    folder = locate(value, marks.ships) if marks.ships else Path(value).expanduser()
    return folder if folder.is_dir() else None


def _search_file(job: Job) -> list[Path]:
    """Runs of format 1 know a user's search by this one file, and so it has an entry of its own."""
    if "search" not in job.sections or (name := type(job.search).__module__).startswith("search."):
        return []
    return [Path(file)] if (file := sys.modules[name].__file__) else []


def _change(key: str, before: object, now: object) -> Iterator[str]:
    if before == now:
        return
    if before is MISSING:
        yield f"{key} is new"
    elif now is MISSING:
        yield f"{key} is gone"
    else:
        yield f"{key} has changed" if is_checksum(key) else f"{key} was {before} and is now {now}"
