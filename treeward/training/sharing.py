"""What the runs of one sweep share: servers, and the supervised stages that would come out the same."""

import shutil
from dataclasses import dataclass, field
from pathlib import Path

from cluster.deployment import Deployment
from configs.fields import marks_of
from treeward.console import note
from treeward.runs.identity import setting_behind
from treeward.runs.log import HISTORY, Log, read_log
from treeward.runs.manifest import read_manifest


@dataclass
class Shared:
    deployment: Deployment
    runs: list[Path] = field(default_factory=list)

    def offer(self, run: Path) -> None:
        self.runs.append(run)

    def take(self, stage: str, run: Path) -> Path:
        """Copies the stage from the first earlier run that finished it. Returns that run, or else `run`."""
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
    """The part of the run's identity that decides the stage."""
    identity = read_manifest(run).identity
    return {key: value for key, value in identity.items() if stage in marks_of(setting_behind(key)).stages}
