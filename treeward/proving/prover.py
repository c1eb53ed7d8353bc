"""Trees and verdicts for a user's own facts, in this process."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import batched
from pathlib import Path

from configs.loading import named_search
from entailment.errors import located, require
from entailment.notation import written_proof
from entailment.rows import numbered
from entailment.sentences import distinct, plain, tidy
from entailment.state import State
from modeling.manifest import model_folder
from retrieval.config import RetrieverConfig
from reward_servers.logic.deduction import denial_of
from reward_servers.model_config import ModelsConfig
from reward_servers.models.loading import LocalModels
from search.base import SolverSetup
from search.solver import Solver
from treeward.proving.answering import Answering, Finding
from treeward.proving.argument import Argument
from treeward.proving.explanation import Answer, Explanation
from treeward.proving.question import Facts, Question
from treeward.proving.verification import Verification
from treeward.proving.verifying import verified
from treeward.training.preflight import check_pretrained
from verifier.negation import denies

BATCH = 32

type Folder = str | Path | None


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
        folder = model_folder(verifier, "verifier", "verifier")
        self._models = LocalModels(ModelsConfig(verifier=str(folder), device=device))
        self._setup, self._indexing, self._exhaustive = setup, indexing, use_every_fact
        self._own_search = bool(model or search or controller)
        if corpus:
            _ = self._answering  # indexed now, while the caller shows its progress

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

    def choose(self, choices: Sequence[str], facts: Facts | None = None) -> Explanation:
        """That of the best choice. Its `choice` is that index, or None if no choice is supported."""
        return next(self.answer([Question.among(choices, facts)]))

    def verify(
        self, hypothesis: str, facts: Facts, proof: str | None = None, *, chain: Sequence[str] | None = None
    ) -> Verification:
        """Judges a `proof` in EntailmentBank's notation, or a `chain` whose premises it finds."""
        return verified(self._models, [Argument.of(Question.of(hypothesis, facts), proof, chain)])[0]

    def answer(self, questions: Sequence[Question]) -> Iterator[Explanation]:
        """In order, a batch at a time. All are checked first."""
        for question in questions:
            with located(question.place):
                self._check(question)
        for batch in batched(questions, BATCH, strict=False):
            starts = [
                State(plain(hypothesis), tuple(question.names), self._exhaustive)
                for question in batch
                for hypothesis in question.hypotheses
            ]
            findings = iter(self._answering(starts))
            for question in batch:
                explanations = [_explained(question, one, next(findings)) for one in question.hypotheses]
                yield _chosen(explanations) if question.choices else explanations[0]

    @cached_property
    def _answering(self) -> Answering:
        corpus = {plain(sentence): sentence for sentence in self._setup.corpus}
        return Answering(Solver(self._setup, self._indexing), self._models, corpus, self._own_search)

    def _check(self, question: Question) -> None:
        require(
            bool(question.facts) != bool(self._setup.corpus),
            "A prover with a corpus takes no facts, and one without needs them.",
        )
        needed = list(question.names) if self._exhaustive else sorted(question.names, key=len)[-1:]
        for hypothesis in question.hypotheses:
            start = State(plain(hypothesis), tuple(needed), self._exhaustive)
            self._answering.solver.models.policy.vocabulary.check_fits(start)


def _explained(question: Question, hypothesis: str, finding: Finding) -> Explanation:
    tree, claim = finding.judged.tree, plain(hypothesis)
    facts = question.facts or numbered(tree.facts)
    names = [question.names[fact] for fact in tree.facts] if question.facts else list(facts)
    *steps, last = written_proof(tree, names)
    root = hypothesis if plain(last.text) == claim else denial_of(hypothesis)
    deniers = (name for name, fact in zip(names, tree.facts, strict=True) if denies(plain(fact), claim))
    return Explanation(
        hypothesis,
        facts,
        (*(step._replace(text=tidy(step.text)) for step in steps), last._replace(text=root)),
        finding.judged.steps,
        finding.answer,
        question.id,
        contradicted_by=next(deniers, None),
        conflict=tuple(names[fact] for fact in finding.conflict),
    )


def _chosen(explanations: Sequence[Explanation]) -> Explanation:
    best = max(explanations, key=lambda one: (one.supported, one.confidence))
    choice = explanations.index(best) if best.answer is Answer.SUPPORTED else None
    return replace(best, choices=tuple(explanations), choice=choice)
