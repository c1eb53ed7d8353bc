"""A name for what a file, a folder or a value holds, wherever it is."""

import hashlib
import json
from pathlib import Path


def checksum(path: Path) -> str:
    """A file's SHA-256, or one over the names and contents of a folder's files, less the hidden ones."""
    if path.is_dir():
        entries = [(entry.name, checksum(entry)) for entry in sorted(path.glob("[!.]*"))]
        return hashlib.sha256(repr(entries).encode()).hexdigest()
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest(content: object) -> str:
    """The SHA-256 of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
