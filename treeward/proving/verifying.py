"""Judging someone else's reasoning, step by step."""

from collections.abc import Sequence

from entailment.inference import Inference
from entailment.notation import ROOT, WrittenStep
from entailment.reading.claims import is_remark
from entailment.sentences import plain
from entailment.tree import Step, Tree
from reward_servers.logic.deduction import Outcome, derive
from reward_servers.roles import Models
from treeward.proving.answering import MOST_FACTS
from treeward.proving.argument import Argument
from treeward.proving.verification import Verification
from verifier.chain import chain_trees
from verifier.conflict import denied_by
from verifier.step import StepVerdict, judge_steps


def verified(models: Models, arguments: Sequence[Argument]) -> list[Verification]:
    chains = [(list(one.question.facts.values()), _claiming(one.chain)) for one in arguments if one.chain]
    trees = iter(chain_trees(models, chains))
    proofs = [one.proof or _written(next(trees), list(one.question.facts)) for one in arguments]
    asked = []
    for argument, proof in zip(arguments, proofs, strict=True):
        texts = argument.question.facts | {step.name: step.text for step in proof}
        asked += [Inference(tuple(texts[name] for name in step.premises), step.text) for step in proof]
    verdicts, results = iter(judge_steps(models, asked)), []
    for argument, proof in zip(arguments, proofs, strict=True):
        question, own = argument.question, [next(verdicts) for _ in proof]
        conflict = _conflict(question.facts, proof) if all(verdict.holds for verdict in own) else ()
        steps = list(proof)
        for number, place in enumerate(_remarks(argument.chain), 1):
            steps.insert(place, WrittenStep((), f"remark{number}", argument.chain[place]))
            own.insert(place, StepVerdict(1.0))
        results.append(
            Verification(question.hypothesis, question.facts, tuple(steps), tuple(own), question.id, conflict)
        )
    return results


def _remarks(chain: Sequence[str]) -> list[int]:
    """The places of sentences that claim nothing. They are not judged, and nothing may rest on them."""
    return [place for place, sentence in enumerate(chain[:-1]) if is_remark(sentence)]


def _claiming(chain: Sequence[str]) -> list[str]:
    remarks = _remarks(chain)
    return [sentence for place, sentence in enumerate(chain) if place not in remarks]


def _written(tree: Tree, labels: Sequence[str]) -> tuple[WrittenStep, ...]:
    """With every step, used or not, so that a step's index is its sentence's place in the chain."""
    names = [*labels, *(f"int{number}" for number in range(1, len(tree.steps))), ROOT]
    return tuple(
        WrittenStep(tuple(names[premise] for premise in step.premises), name, step.conclusion)
        for name, step in zip(names[len(labels) :], tree.steps, strict=True)
    )


def _conflict(facts: dict[str, str], proof: Sequence[WrittenStep]) -> tuple[str, ...]:
    """The names of facts that cannot all be true along with a proof whose steps all hold."""
    names = [*facts, *(step.name for step in proof)]
    steps = (Step(tuple(sorted({*map(names.index, one.premises)})), plain(one.text)) for one in proof)
    tree = Tree(tuple(map(plain, facts.values())), tuple(steps))
    clashing = denied_by(tree)
    if not clashing and len(facts) <= MOST_FACTS:
        derivation = derive(tree.facts, tree.steps[-1].conclusion)
        clashing = derivation.used if derivation.outcome in (Outcome.CONTRADICTORY, Outcome.REFUTED) else ()
    return tuple(names[fact] for fact in clashing)
