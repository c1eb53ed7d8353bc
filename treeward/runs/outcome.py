"""What it takes to set a finished run's metrics beside another's."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from configs.loading import key_of
from configs.schema import Config
from entailment.checksum import digest
from entailment.dataset import Split
from entailment.errors import InputError
from entailment.textfile import write_whole
from treeward.reports.metric_tables import Heading
from treeward.runs.folder import read_identity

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
    identity = read_identity(run)
    seed, gold = identity.pop("seed"), [(row.hypothesis, row.facts, row.proof) for row in split.gold]
    settings = [one for one in config.overrides if _sets_apart(key_of(one), identity)]
    heading = Heading.of(split, config.scoring.similarity)
    outcome = Outcome(
        heading, digest(gold)[:16], digest(identity)[:16], seed, [identity["command"], *settings]
    )
    write_whole(run / OUTCOME, json.dumps(asdict(outcome), indent=2))


def read_outcome(run: Path) -> Outcome:
    try:
        stored = json.loads((run / OUTCOME).read_text(encoding="utf-8"))
        return Outcome(**stored | {"heading": Heading(**stored["heading"])})
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"{run / OUTCOME} is damaged. Repeat the run's command to write it again."
        ) from error


def _sets_apart(key: str, identity: dict[str, object]) -> bool:
    is_group = "." not in key and key not in Config.__dataclass_fields__
    return is_group or key == "data.corpus" or any(f"{known}.".startswith(f"{key}.") for known in identity)
