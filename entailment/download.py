"""Pinned files from the network, verified and cached."""

import hashlib
import http.client
import os
import urllib.error
import urllib.request
from pathlib import Path
from urllib.parse import urlsplit

from filelock import FileLock
from platformdirs import user_cache_path

from entailment.errors import TreewardError
from entailment.settings import require_local

TIMEOUT_SECONDS = 30


def cache_folder() -> Path:
    folder = os.environ.get("TREEWARD_CACHE") or user_cache_path("treeward")
    require_local(folder, "TREEWARD_CACHE")
    return Path(folder)


def git_blob_sha1(content: bytes) -> str:
    """The name that git gives to this content, so a pin can be checked against the repository's tree."""
    return hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest()


def download(url: str, target: Path, sha1: str, *, instead: str) -> Path:
    """Make `target` hold the file whose git blob SHA-1 is `sha1`. `instead` tells how to do without it."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{target}.lock"):
        if target.is_file() and git_blob_sha1(target.read_bytes()) == sha1:
            return target
        try:
            with urllib.request.urlopen(url, timeout=TIMEOUT_SECONDS) as response:
                content = response.read()
        except urllib.error.HTTPError as error:
            raise TreewardError(f"{url} answered {error.code} {error.reason}. {instead}") from error
        except (OSError, http.client.HTTPException) as error:
            host, cause = urlsplit(url).netloc, getattr(error, "reason", error)
            raise TreewardError(
                f"No network connection to {host} ({cause}), so {target.name} cannot be downloaded. {instead}"
            ) from error
        if git_blob_sha1(content) != sha1:
            raise TreewardError(f"{url} does not match its pinned checksum and was not kept. {instead}")
        target.write_bytes(content)  # a torn write fails the check above, and is fetched again
    return target
