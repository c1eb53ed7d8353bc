"""The public data behind the fits, from the user's folder or by verified download."""

import io
import json
import tarfile
from pathlib import Path

from filelock import FileLock

from entailment.download import cache_folder, download
from entailment.errors import require

PINS = json.loads(Path(__file__).with_name("sources.json").read_text(encoding="utf-8"))
"""For each data set: its `url`, the git blob SHA-1 of its `files`, and the `members` to unpack, if any."""


def locate(name: str, root: str | None) -> Path:
    """The folder that holds the data set `name`: under `root`, or without one in the download cache."""
    pin = PINS[name]
    needed = pin.get("members") or list(pin["files"])
    if root is not None:
        folder = Path(root).expanduser() / name
        for file in needed:
            require((folder / file).is_file(), f"The data folder {root} has no {name}/{file}.")
        return folder
    folder = cache_folder() / "natlog" / name
    instead = f"Or set the fit's `data` to a folder whose {name}/ holds {', '.join(needed)}."
    for file, sha1 in pin["files"].items():
        path = download(f"{pin['url']}/{file}", folder / file, sha1, instead=instead)
        if "members" in pin:
            _unpack_debian_package(path, needed)
    return folder


def _unpack_debian_package(package: Path, members: list[str]) -> None:
    """Write the files of these names beside the package, an `ar` archive that ends with their tarball."""
    content = package.read_bytes()
    tarball = io.BytesIO(content[content.index(b"data.tar.xz") + 60 :])  # after the 60 bytes of its header
    with FileLock(f"{package}.lock"), tarfile.open(fileobj=tarball, mode="r|xz") as archive:
        for entry in archive:
            target = package.with_name(Path(entry.name).name or "_")
            if target.name in members and (source := archive.extractfile(entry)):
                data = source.read()
                if not (target.is_file() and target.read_bytes() == data):
                    target.write_bytes(data)
