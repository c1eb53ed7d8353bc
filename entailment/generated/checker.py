"""The exact judge of steps and trees that are written in a generated problem's words."""

from collections.abc import Sequence

from entailment.errors import require
from entailment.generated import statement as logic
from entailment.generated.problems import LogicProblem, problem_named
from entailment.generated.reader import Reader, Tokens, tokens
from entailment.generated.statement import Statement
from entailment.problem import Problem
from entailment.tree import Tree


class Checker:
    """It reads any wording that the generator has, of any statement over the problem's vocabulary."""

    def __init__(self, problem: LogicProblem) -> None:
        self.problem = problem
        self._reader = Reader(problem.lexicon)
        self._facts = {tokens(fact) for fact in problem.facts}
        self._read: dict[Tokens, Statement | None] = {
            tokens(text): statement for text, statement in problem.statements.items()
        }

    @classmethod
    def of(cls, problem: Problem) -> "Checker":
        """For a problem that was read from a generated data set."""
        checker = cls(problem_named(problem.id))
        require(
            all(tokens(fact) in checker._facts for fact in problem.facts),
            f"{problem.id} comes from another version of the generator. Generate the data again.",
        )
        return checker

    def read(self, sentence: str) -> Statement | None:
        """None if it has no reading, or several that differ in meaning."""
        if (key := tokens(sentence)) not in self._read:
            readings = self._reader.readings(sentence)
            clear = readings and all(equivalent(readings[0], other) for other in readings[1:])
            self._read[key] = readings[0] if clear else None
        return self._read[key]

    def verdict(self, premises: Sequence[str], conclusion: str) -> str:
        """`valid`, `invalid`, `unknown`, `unreadable`, or `undecided` for premises that conflict."""
        if not (step := self._step(premises, conclusion)):
            return "unreadable"
        return logic.verdict(step[:-1], step[-1]) or "undecided"

    def step_is_sound(self, premises: Sequence[str], conclusion: str, *, strict: bool = False) -> bool:
        """If `strict`, the step must also need every premise."""
        step = self._step(premises, conclusion)
        if not step or logic.verdict(step[:-1], step[-1]) != "valid":
            return False
        return not (strict and logic.idle_premises(step[:-1], step[-1]))

    def tree_is_sound(self, tree: Tree, *, denial: bool = False, strict: bool = False) -> bool:
        """Whether it leads from the problem's facts to the hypothesis, or its denial, by sound steps.

        Steps on which the last one does not depend are ignored.
        """
        if not tree.is_sound:
            return False
        tree, goal = tree.pruned(), self.problem.statements[self.problem.hypothesis]
        sentences, root = tree.sentences, self.read(tree.steps[-1].conclusion)
        return (
            root is not None
            and equivalent(root, logic.negated(goal) if denial else goal)
            and all(tokens(tree.facts[leaf]) in self._facts for leaf in tree.leaves[-1])
            and all(
                self.step_is_sound([sentences[one] for one in step.premises], step.conclusion, strict=strict)
                for step in tree.steps
            )
        )

    def _step(self, premises: Sequence[str], conclusion: str) -> tuple[Statement, ...]:
        """Empty if any sentence cannot be read."""
        read = tuple(one for sentence in (*premises, conclusion) if (one := self.read(sentence)))
        return read if len(read) == len(premises) + 1 else ()


def equivalent(one: Statement, other: Statement) -> bool:
    return one == other or logic.possible((logic.negated(("iff", one, other)),)) is False
