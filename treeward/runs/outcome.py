"""`outcome.json`: what it takes to set a finished run's metrics beside another's."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from configs.fields import is_setting, within
from configs.loading import key_of
from entailment.checksum import checksum, digest
from entailment.dataset import Split
from entailment.errors import InputError
from entailment.textfile import write_whole
from modeling.manifest import model_folder
from treeward.reports.metric_tables import Heading, update_name
from treeward.runs.folder import Run
from treeward.runs.identity import Identity
from treeward.runs.log import HISTORY, read_log
from treeward.runs.manifest import MANIFEST
from treeward.runs.splits import OUTCOME, keep_results, run_of


@dataclass(frozen=True)
class Outcome:
    heading: Heading
    problems: str
    """A checksum. Runs can be compared problem by problem only if it is equal."""
    recipe: str
    """A checksum of all that defines the run but its seed."""
    seed: int
    settings: list[str]
    """The command and its overrides, less those that change no result."""
    checkpoint: str | None
    """Which of a training run's checkpoints was scored, such as `warm start` or `PPO update 8`."""


def finish(run: Run, split: Split, checkpoint: str | None) -> None:
    """Marks the split's results as complete, and keeps them from a later command on another split."""
    config, recipe = run.job.config, {key: value for key, value in run.identity.items() if key != "seed"}
    gold: list[object] = [(row.hypothesis, row.facts, row.proof) for row in split.gold]
    if not split.has_trees:
        judge = model_folder(config.scoring.verifier, "scoring.verifier", "verifier")
        gold += [checksum(judge), [row.answer for row in split.given]]
    settings = [run.job.command, *(one for one in config.overrides if _sets_apart(key_of(one), recipe))]
    heading = Heading.of(split, config.scoring.similarity)
    outcome = Outcome(heading, digest(gold)[:16], digest(recipe)[:16], config.seed, settings, checkpoint)
    write_whole(run.folder / OUTCOME, json.dumps(asdict(outcome), indent=2))
    keep_results(run.folder, split.name)


def read_outcome(folder: Path) -> Outcome:
    try:
        stored = json.loads((folder / OUTCOME).read_text(encoding="utf-8"))
        if "checkpoint" not in stored:  # Format 1 left it to the run's history.
            supervised = stored["settings"][0] == "fit policy"
            stored["checkpoint"] = update_name(0) if supervised else checkpoint_in(run_of(folder) / "model")
        return Outcome(**stored | {"heading": Heading(**stored["heading"])})
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"{folder / OUTCOME} is damaged. Repeat the run's command to write it again."
        ) from error


def checkpoint_in(model: Path) -> str | None:
    """For the `model/` of a `train` run, which checkpoint it is. That may well be the warm start."""
    if model.name != "model" or not (model.parent / MANIFEST).is_file():
        return None
    evaluations = [row for row in read_log(model.parent / HISTORY) if row["stage"] == "evaluation"]
    if not evaluations:
        return None
    headline = next(name for name in ("steps_f1", "accuracy", "supported") if name in evaluations[0])
    return update_name(max(evaluations, key=lambda row: row[headline])["step"])


def with_checkpoint(name: str, checkpoint: str | None) -> str:
    return f"{name} ({checkpoint})" if checkpoint else name


def _sets_apart(key: str, identity: Identity) -> bool:
    return not is_setting(key) or key == "data.corpus" or any(within(known, key) for known in identity)
