"""Which problems a run uses, and how its trees are scored."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from entailment import entailmentbank
from entailment.dataset import SPLITS, TASKS, Split, read_split
from entailment.errors import require
from entailment.problem import Problem
from entailment.sentences import distinct, read_sentences
from entailment.settings import setting

SAMPLE = Path(__file__).with_name("sample")
NAMES = ("sample", "entailmentbank", "logic")
SIMILARITIES = ("bleurt", "token-f1")
BLEURT = "Elron/bleurt-large-512"


class Training(NamedTuple):
    problems: list[Problem]
    files: list[Path]
    unprovable: frozenset[Problem] = frozenset()
    """Those whose row answers that the hypothesis does not follow."""

    def with_trees(self, user: str) -> "Training":
        """Only the problems that have a gold tree, for a `user` that needs them."""
        problems = [problem for problem in self.problems if problem.has_tree]
        require(problems, f"No row of {self.files[0]} has a 'proof', and {user} needs gold trees.")
        return self._replace(problems=problems)


@dataclass(kw_only=True)
class DataConfig:
    name: str = "sample"
    """`sample`, `entailmentbank` or `logic`."""
    root: str | None = setting(None, operational=True)
    """A folder in the official layout, read in place of the named data. Its files identify a run."""
    task: int = 1
    mix: list[int] = setting(list, unless_default=True)  # noqa: RUF009
    """Other tasks, whose training problems join those of `task`."""
    split: str = setting("dev", operational=True)
    """The split of the final table. Training uses train, and every choice is made on dev."""
    limit: int | None = None
    """Use only the first problems of each split."""
    corpus: str | None = setting(None, operational=True)
    """A file of sentences to retrieve from, in place of the data's own. Its sentences identify a run."""
    url: str = setting(entailmentbank.URL, operational=True)

    def __post_init__(self) -> None:
        require(self.name in NAMES, "data must be sample, entailmentbank or logic.")
        require(self.task in TASKS, "data.task must be 1, 2 or 3.")
        require(set(self.mix) <= set(TASKS) - {self.task}, "data.mix must list other tasks than data.task.")
        require(self.split in SPLITS, "data.split must be train, dev or test.")
        require(self.limit is None or self.limit > 0, "data.limit must be positive.")

    def load(self, split: str) -> Split:
        if self.root is not None:
            root = Path(self.root).expanduser()
        elif self.name == "sample":
            require(self.task != 3 and split != "test", "The sample has Tasks 1 and 2, with train and dev.")
            root = SAMPLE
        elif self.name == "logic":
            from entailment.generated.dataset import fetch  # It loads the solver, which other data can spare.

            root = fetch(self.task, split, self.limit)
        else:
            root = entailmentbank.fetch(self.task, split, self.url)
        return read_split(root, self.task, split).head(self.limit)

    def load_training(self) -> Training:
        splits = [replace(self, task=task, mix=[]).load("train") for task in sorted({self.task, *self.mix})]
        problems = [problem for split in splits for problem in split.problems]
        rows = (row for split in splits for row in split.given)
        false = frozenset(
            one for one, row in zip(problems, rows, strict=True) if row.answer is False and not one.has_tree
        )
        return Training(problems, [path for split in splits for path in split.files], false)

    def load_corpus(self) -> list[str]:
        if self.corpus is not None:
            return read_sentences(Path(self.corpus).expanduser())
        if self.root is not None:
            path = Path(self.root).expanduser() / entailmentbank.CORPUS
            require(path.is_file(), f"{path} does not exist. Name a file of sentences with data.corpus=FILE.")
            return entailmentbank.read_corpus(path)
        if self.name == "sample":
            rows = [row for split in ("train", "dev") for row in read_split(SAMPLE, 2, split).given]
            return distinct(fact for row in rows for fact in row.facts.values())
        require(self.name != "logic", "data=logic has no corpus. Name one with data.corpus=FILE.")
        return entailmentbank.read_corpus(entailmentbank.fetch_corpus(self.url))


@dataclass(kw_only=True)
class ScoringConfig:
    similarity: str = "bleurt"
    """Judges intermediate conclusions. Only `bleurt` gives figures comparable with published ones."""
    bleurt: str = BLEURT
    verifier: str | None = setting(None, ships="verifier", unless_default=True)
    """Judges the trees of a split that lacks gold ones. By default the one that ships."""
    traces: int = setting(100, operational=True)
    """Conclusions that the report compares with the gold ones in natural logic."""

    def __post_init__(self) -> None:
        require(self.traces >= 0, "scoring.traces must not be negative.")
        require(self.similarity in SIMILARITIES, "scoring.similarity must be bleurt or token-f1.")
