"""The public data behind the fits, from the user's folder or by verified download."""

import json
from pathlib import Path

from entailment.download import cache_folder, download
from entailment.errors import require

PINS = json.loads(Path(__file__).with_name("sources.json").read_text(encoding="utf-8"))
"""For each data set, the address of its folder and the git blob SHA-1 of each file."""


def locate(name: str, root: str | None) -> Path:
    """The folder that holds every file of the data set `name`."""
    files = PINS[name]["files"]
    folder = (cache_folder() / "natlog" if root is None else Path(root).expanduser()) / name
    for file, sha1 in files.items():
        if root is None:
            instead = f"Or set the fit's `data` to a folder that holds {name}/{file}."
            download(f"{PINS[name]['url']}/{file}", folder / file, sha1, instead=instead)
        require((folder / file).is_file(), f"The data folder {root} has no {name}/{file}.")
    return folder
