"""A run's JSON Lines files, which grow a row at a time."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from entailment.textfile import write_whole

HISTORY = "history.jsonl"


def read_log(path: Path) -> list[dict[str, Any]]:
    """The complete rows. A last line without its newline was cut short by a kill, and is left out."""
    lines = path.read_text(encoding="utf-8").split("\n")[:-1] if path.exists() else []
    return [json.loads(line) for line in lines]


class Log:
    """One stage's rows in a JSON Lines file. Those after `resume_at` are dropped, as their work is redone."""

    def __init__(self, path: Path, stage: str, resume_at: int) -> None:
        self._path, self._stage = path, stage
        kept = [row for row in read_log(path) if row["stage"] != stage or row["step"] <= resume_at]
        write_whole(path, "\n".join(map(json.dumps, kept)))

    def add(self, step: int, rows: Iterable[Mapping[str, Any]]) -> None:
        with self._path.open("a", encoding="utf-8") as file:
            file.writelines(json.dumps({"stage": self._stage, "step": step, **row}) + "\n" for row in rows)
