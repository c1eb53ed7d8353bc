"""What the runs of one sweep share: servers, and the supervised stages that would come out the same."""

import shutil
from dataclasses import dataclass, field
from pathlib import Path

from cluster.deployment import Deployment
from treeward.console import note
from treeward.runs.folder import read_identity
from treeward.runs.log import HISTORY, Log, read_log

STAGES = {
    "warm_start": ("seed", "data.", "task_", "policy.", "the checksum of policy.", "warm_start."),
    **{part: ("seed", part, f"the checksum of {part}") for part in ("relation", "monotonicity")},
}
"""The beginnings of the keys that decide each stage, in a run's identity."""


@dataclass
class Shared:
    deployment: Deployment
    runs: list[Path] = field(default_factory=list)

    def offer(self, run: Path) -> None:
        self.runs.append(run)

    def take(self, stage: str, run: Path) -> Path:
        """Copy the finished stage from the first run that has it, if any has. Returns that run, or this."""
        alike = (other for other in self.runs if _recipe(stage, other) == _recipe(stage, run))
        source = next((other for other in alike if (other / stage).exists()), run)
        if source != run and not (run / stage).exists():
            from modeling.folder import replacing

            note(f"Taking the {stage.replace('_', ' ')} from {source}")
            history = read_log(source / HISTORY)
            for part in (stage, "overlap_scorer") if stage == "warm_start" else (stage,):
                log = Log(run / HISTORY, part, 0)
                for row in history:
                    log.add(row["step"], [row] if row["stage"] == part else [])
            for figures in source.glob(f"{stage}.json"):
                shutil.copy(figures, run)
            with replacing(run / stage) as draft:
                shutil.copytree(source / stage, draft, dirs_exist_ok=True)
            shutil.rmtree(run / "checkpoints" / stage, ignore_errors=True)
        return source


def _recipe(stage: str, run: Path) -> dict[str, object]:
    return {key: value for key, value in read_identity(run).items() if key.startswith(STAGES[stage])}
