"""Steps that a policy really takes, labelled against the gold tree or by the exact checker."""

from collections.abc import Iterator
from random import Random

from entailment.generated.checker import Checker
from entailment.generated.problems import LogicProblem
from entailment.inference import inferences_of
from entailment.problem import Problem
from entailment.similarity import token_f1
from entailment.tree import Tree, wording
from modeling.lexicon import stems
from verifier.training.example import Example

DISTRACTORS = 3
SAME, DIFFERENT = 0.8, 0.5
"""Token F1 with the gold conclusion, above which one says the same and below which it does not."""


def posed(problem: Problem, rng: Random) -> list[Problem]:
    """The problem with a few of its distractors, and again without a leaf, so that the policy must err."""
    leaves = sorted(leaf for leaf in problem.gold.leaves[-1] if leaf < len(problem.facts))
    spare = [fact for fact in range(len(problem.facts)) if fact not in leaves]
    offers = []
    for kept in (len(leaves), max(0, len(leaves) - 1)):
        facts = rng.sample(leaves, kept) + rng.sample(spare, min(len(spare), rng.randint(1, DISTRACTORS)))
        offers.append(rng.sample(facts, len(facts)))
    return [problem.with_facts(facts) for facts in offers if facts]


def labelled_steps(problem: Problem, tree: Tree) -> Iterator[Example]:
    """A step off the gold tree may still be valid, so it is labelled only where there is a clear sign."""
    gold, count = problem.gold, len(tree.facts)
    nodes = dict(zip(gold.leaves[len(gold.facts) :], gold.steps, strict=True))
    trusted = set(range(count))
    for number, (step, inference) in enumerate(zip(tree.steps, inferences_of(tree), strict=True), count):
        leaves, sound_so_far = tree.leaves[number], trusted.issuperset(step.premises)
        invented = set(stems(step.conclusion)).difference(*map(stems, inference.premises))
        if number == len(tree.sentences) - 1:
            if sound_so_far:
                yield Example(inference, float(leaves >= gold.leaves[-1]))
            elif invented and not leaves >= gold.leaves[-1]:
                yield Example(inference, 0.0)
        elif leaves in nodes and sound_so_far:
            (overlap,) = token_f1([(wording(step.conclusion), wording(nodes[leaves].conclusion))])
            if overlap >= SAME:
                trusted.add(number)
                yield Example(inference, 1.0)
            elif overlap < DIFFERENT:
                yield Example(inference, 0.2)
        elif invented:
            yield Example(inference, 0.05)
        elif any(premise < count and premise not in gold.leaves[-1] for premise in step.premises):
            yield Example(inference, 0.2)


def checked_steps(problem: LogicProblem, tree: Tree) -> Iterator[Example]:
    """A conclusion that the exact checker cannot read is mostly garbled, but may be a fair paraphrase."""
    checker = Checker(problem)
    for inference in inferences_of(tree):
        verdict = checker.verdict(*inference)
        if verdict in ("valid", "invalid", "unknown"):
            yield Example(
                inference, float(verdict == "valid"), None if verdict == "valid" else verdict == "invalid"
            )
        elif verdict == "unreadable" and all(map(checker.read, inference.premises)):
            yield Example(inference, 0.2)
