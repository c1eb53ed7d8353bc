"""What it takes to set a finished run's metrics beside another's."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path

from configs.schema import Config
from entailment.dataset import Split
from entailment.errors import InputError
from entailment.textfile import write_whole
from treeward.metric_tables import Heading
from treeward.run_folder import MANIFEST, is_operational

OUTCOME = "outcome.json"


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


def write_outcome(run: Path, config: Config, split: Split) -> None:
    identity = json.loads((run / MANIFEST).read_text(encoding="utf-8"))["identity"]
    seed, gold = identity.pop("seed"), [(row.hypothesis, row.facts, row.proof) for row in split.gold]
    keys = {override: override.lstrip("+~").partition("=")[0] for override in config.overrides}
    settings = [
        one for one, key in keys.items() if key not in ("seed", "run_dir") and not is_operational(key)
    ]
    heading = Heading.of(split, config.scoring.similarity)
    outcome = Outcome(heading, _digest(gold), _digest(identity), seed, [identity["command"], *settings])
    write_whole(run / OUTCOME, json.dumps(asdict(outcome), indent=2))


def read_outcome(run: Path) -> Outcome:
    try:
        stored = json.loads((run / OUTCOME).read_text(encoding="utf-8"))
        return Outcome(**stored | {"heading": Heading(**stored["heading"])})
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"{run / OUTCOME} is damaged. Repeat the run's command to write it again."
        ) from error


def _digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]
