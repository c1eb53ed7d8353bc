"""Trees for a user's own facts, in this process."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

from configs.loading import named_search
from entailment.errors import located, require
from entailment.notation import written_proof
from entailment.rows import numbered
from entailment.sentences import distinct, plain, tidy
from entailment.state import State
from entailment.tree import Step, Tree
from modeling.manifest import model_folder
from retrieval.config import RetrieverConfig
from reward_servers.models.verifier import EntailmentModel as Verifier
from search.base import SolverSetup
from search.solver import Solver
from treeward.proving.explanation import Explanation
from treeward.proving.question import Facts, Question
from treeward.training.preflight import check_pretrained
from verifier.verdict import SUPPORTED, Verdict, judge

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
        require(not (corpus and use_every_fact), "A tree cannot use every fact of a corpus.")
        if retriever and not Path(retriever).expanduser().is_dir():
            check_pretrained(str(retriever), "retriever")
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
        self._solver, self._exhaustive = Solver(setup, indexing), use_every_fact
        self._corpus = {plain(sentence): sentence for sentence in setup.corpus}

    def prove(self, hypothesis: str, facts: Facts | None = None) -> Explanation:
        return next(self.answer([Question.of(hypothesis, facts)]))

    def prove_many(self, problems: Iterable[tuple[str, Facts | None]]) -> list[Explanation]:
        """For each (hypothesis, facts). Together they are several times quicker than one by one."""
        questions = []
        for number, problem in enumerate(problems, 1):
            is_pair = isinstance(problem, tuple | list) and len(problem) == 2
            require(is_pair, f"Problem {number} must be a pair of a hypothesis and its facts.")
            questions.append(Question.of(*problem, str(number), f"Problem {number}"))
        return list(self.answer(questions))

    def answer(self, questions: Sequence[Question]) -> Iterator[Explanation]:
        """In order, a batch at a time. All are checked first."""
        for question in questions:
            with located(question.place):
                self._check(question)
        for first in range(0, len(questions), BATCH):
            batch = questions[first : first + BATCH]
            trees = self._trees(batch)
            verdicts = judge(trees, self._verifier, self._solver.models.policy.lexicon)
            yield from map(_explained, batch, trees, verdicts, strict=False)

    @cached_property
    def _verifier(self) -> Verifier:
        return Verifier.load(str(self._verifier_folder), self._solver.models.policy.hardware, 1024)

    def _check(self, question: Question) -> None:
        require(
            bool(question.facts) != bool(self._corpus),
            "A prover with a corpus takes no facts, and one without needs them.",
        )
        needed = list(question.names) if self._exhaustive else sorted(question.names, key=len)[-1:]
        start = State(plain(question.hypothesis), tuple(needed), self._exhaustive)
        self._solver.models.policy.vocabulary.check_fits(start)

    def _trees(self, questions: Sequence[Question]) -> list[Tree]:
        """Over each question's facts in their plain spelling."""
        starts = [State(plain(one.hypothesis), tuple(one.names), self._exhaustive) for one in questions]
        stated = {start: tree for start in starts if (tree := self._stated(start))}
        unknown = [start for start in dict.fromkeys(starts) if start not in stated]
        found = self._solver([self._solver.narrowed(start) for start in unknown]) if unknown else []
        trees = stated | {start: tree.pruned() for start, (tree, _) in zip(unknown, found, strict=True)}
        return [trees[start] for start in starts]

    def _stated(self, start: State) -> Tree | None:
        """A hypothesis that is among the facts needs no search."""
        if sentence := self._corpus.get(start.hypothesis):
            return Tree((sentence,), (Step((0,), start.hypothesis),))
        if start.hypothesis in start.facts and not start.exhaustive:
            return Tree(start.facts, (Step((start.facts.index(start.hypothesis),), start.hypothesis),))
        return None


def _explained(question: Question, tree: Tree, verdict: Verdict) -> Explanation:
    facts = question.facts or numbered(tree.facts)
    names = [question.names[fact] for fact in tree.facts] if question.facts else list(facts)
    *steps, last = written_proof(tree, names)
    steps = [
        *(step._replace(text=tidy(step.text)) for step in steps),
        last._replace(text=question.hypothesis),
    ]
    confidence = verdict.confidence
    return Explanation(
        question.hypothesis,
        facts,
        tuple(steps),
        tuple(verdict.steps),
        confidence,
        confidence >= SUPPORTED,
        question.id,
        None if verdict.denial is None else names[verdict.denial],
    )
