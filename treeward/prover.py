"""Trees for a user's own facts, in this process."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path

from configs.loading import named_search
from entailment.errors import require
from entailment.notation import written_proof
from entailment.rows import numbered
from entailment.sentences import distinct, essence, plain
from entailment.state import Action, State
from entailment.tree import Tree
from modeling.manifest import model_folder
from modeling.retrieval.config import RetrieverConfig
from search.base import SolverSetup
from search.solver import Solver
from search.verifier.model import Verifier
from search.verifier.verdict import SUPPORTED, Verdict, judge
from treeward.explanation import Explanation
from treeward.question import Facts, Question

BATCH = 32

Folder = str | Path | None


class Prover:
    """Each model is a folder that training wrote, or by default the one that comes with Treeward."""

    def __init__(
        self,
        model: Folder = None,
        *,
        search: str | None = None,
        controller: Folder = None,
        retriever: Folder = None,
        verifier: Folder = None,
        corpus: Sequence[str] = (),
        use_every_fact: bool = False,
        device: str = "auto",
        indexing: Callable[[int], None] = lambda _: None,
    ) -> None:
        """A problem without facts draws on the `corpus`. `indexing` hears how much of that is read."""
        strategy = named_search(search or ("hybrid" if controller else "greedy"))
        setup = SolverSetup(
            strategy,
            model_folder(model, "model", "policy"),
            model_folder(controller, "controller", "controller") if strategy.needs_controller else None,
            distinct(corpus),
            RetrieverConfig(folder=str(retriever or model_folder(None, "retriever", "retriever"))),
            device,
            "auto",
        )
        self._verifier_folder = model_folder(verifier, "verifier", "verifier")
        self._solver, self._exhaustive, self._has_corpus = (
            Solver(setup, indexing),
            use_every_fact,
            bool(setup.corpus),
        )

    def prove(self, hypothesis: str, facts: Facts | None = None) -> Explanation:
        return self.prove_many([(hypothesis, facts)])[0]

    def prove_many(self, problems: Iterable[tuple[str, Facts | None]]) -> list[Explanation]:
        """For each (hypothesis, facts). Together they are several times quicker than one by one."""
        return list(self.answer([Question.of(*problem, str(n)) for n, problem in enumerate(problems, 1)]))

    def answer(self, questions: Iterable[Question]) -> Iterator[Explanation]:
        """In order, a batch at a time."""
        waiting = iter(questions)
        while batch := list(islice(waiting, BATCH)):
            trees = self._trees(batch)
            verdicts = judge(trees, self._verifier, self._solver.models.policy.lexicon)
            yield from map(_explained, batch, trees, verdicts)

    @cached_property
    def _verifier(self) -> Verifier:
        return Verifier.load(str(self._verifier_folder), self._solver.models.policy.hardware, 1024)

    def _trees(self, questions: Sequence[Question]) -> list[Tree]:
        """Over each question's facts in their plain spelling."""
        require(
            all(bool(question.facts) != self._has_corpus for question in questions),
            "A prover with a corpus takes no facts, and one without needs them.",
        )
        starts = [State(plain(one.hypothesis), tuple(one.names), self._exhaustive) for one in questions]
        stated = {start: tree for start in starts if (tree := _stated(start))}
        unknown = [start for start in dict.fromkeys(starts) if start not in stated]
        found = self._solver([self._solver.narrowed(start) for start in unknown]) if unknown else []
        trees = stated | {start: tree.pruned() for start, (tree, _) in zip(unknown, found, strict=True)}
        return [trees[start] for start in starts]


def _stated(start: State) -> Tree | None:
    """A hypothesis that is among the facts needs no search."""
    same = [n for n, fact in enumerate(start.facts) if essence(fact) == essence(start.hypothesis)]
    return start.after(Action((same[0],), final=True)).tree if same and not start.exhaustive else None


def _explained(question: Question, tree: Tree, verdict: Verdict) -> Explanation:
    facts = question.facts or numbered(tree.facts)
    names = [question.names[fact] for fact in tree.facts] if question.facts else list(facts)
    *steps, last = written_proof(tree, names)
    steps.append(last._replace(text=question.hypothesis))
    confidence = verdict.confidence
    return Explanation(
        question.hypothesis,
        facts,
        tuple(steps),
        tuple(verdict.steps),
        confidence,
        confidence >= SUPPORTED,
        question.id,
    )
