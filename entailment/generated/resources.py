"""The data files of this package, and the splits into which they are divided."""

from functools import cache
from pathlib import Path
from typing import Any

import yaml

from entailment.dataset import SPLITS
from entailment.errors import require


@cache
def load(name: str) -> dict[str, Any]:
    return yaml.safe_load(Path(__file__).with_name(f"{name}.yaml").read_text(encoding="utf-8"))


def check_split(split: str) -> None:
    require(split in SPLITS, f"The split must be train, dev or test, not {split!r}.")
