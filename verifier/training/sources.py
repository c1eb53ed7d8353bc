"""Where examples come from: generated logic, gold trees, people's single steps and a policy's attempts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from random import Random

from entailment.generated.steps import generate_steps
from entailment.inference import Inference, inferences_of
from entailment.problem import Problem
from entailment.tree import Tree
from modeling.lexicon import stems
from verifier.training.damage import damaged, denied_throughout
from verifier.training.example import Example

SHARES = {"generated": 0.38, "gold steps": 0.22, "merged steps": 0.2, "written steps": 0.1, "attempts": 0.1}
PADDED = 0.2
"""Share of the examples that get a premise which they do not need."""
RENAMED = 0.35
"""Share of the examples in which one word becomes another throughout, so that none is learned by heart."""
MOST_PREMISES = 6


@dataclass(frozen=True)
class Sources:
    problems: Sequence[Problem]
    written: Sequence[Inference]
    attempts: Sequence[Example]
    split: str = "train"
    """Of the generated steps."""

    def draw(self, count: int, rng: Random) -> list[Example]:
        """The shares of a source that is empty go to the others."""
        absent = {"written steps": not self.written, "attempts": not self.attempts}
        shares = {name: share for name, share in SHARES.items() if not absent.get(name)}
        wanted = {name: int(count * share / sum(shares.values())) + 1 for name, share in shares.items()}
        examples = [example for name, own in wanted.items() for example in self.of(name, own, rng)]
        return rng.sample(examples, count)

    def of(self, source: str, count: int, rng: Random) -> list[Example]:
        """The premises of each are in a random order."""
        if source == "generated":
            examples = self._generated(count, rng)
        elif source == "attempts":
            examples = _cycled(self.attempts, count, rng)
        else:
            valid = {"gold steps": self._gold, "merged steps": self._merged, "written steps": self._written}
            pairs = (self._with_twin(*one, rng) for one in valid[source](-(-count // 2), rng))
            examples = [example for pair in pairs for example in pair][:count]
        return [one._replace(inference=_shuffled(one.inference, rng)) for one in examples]

    def _generated(self, count: int, rng: Random) -> list[Example]:
        return [
            Example(
                Inference(step.premises, step.conclusion),
                1.0,
                idle=tuple(step.premises[i] for i in step.idle),
            )
            if step.verdict == "valid"
            else Example(Inference(step.premises, step.conclusion), 0.0, step.verdict == "invalid")
            for step in generate_steps(count, rng, self.split)
        ]

    def _gold(self, count: int, rng: Random) -> list[tuple[Inference, list[str]]]:
        steps = [
            (one, problem)
            for problem in self.problems
            for step in inferences_of(problem.gold)
            for one in filter(None, (step, denied_throughout(step)))
        ]
        return [(step, self._spare(problem, rng)) for step, problem in _cycled(steps, count, rng)]

    def _merged(self, count: int, rng: Random) -> list[tuple[Inference, list[str]]]:
        deep = [problem for problem in self.problems if len(problem.gold.steps) > 1] or self.problems
        return [(_merged_step(one.gold, rng), self._spare(one, rng)) for one in _cycled(deep, count, rng)]

    def _written(self, count: int, rng: Random) -> list[tuple[Inference, list[str]]]:
        """Half of the spare sentences are on the step's own topic."""
        drawn = []
        for step in _cycled(self.written, count, rng):
            wanted = set(stems(" ".join(step.premises)))
            others = [rng.choice(one.premises) for one in rng.choices(self.written, k=60)]
            others = [other for other in others if other not in step.premises] or list(self._words)
            near = sorted(others, key=lambda other: -len(wanted.intersection(stems(other))))
            drawn.append((step, others[:2] + near[:2]))
        return drawn

    def _spare(self, problem: Problem, rng: Random) -> list[str]:
        """Sentences that the tree does not use: its distractors, and a few of another problem's."""
        leaves = {problem.gold.facts[leaf] for leaf in problem.gold.leaves[-1]}
        offered = (*problem.facts, *rng.choice(self.problems).facts[:8])
        return [fact for fact in offered if fact not in leaves] or list(self._words)

    def _with_twin(self, valid: Inference, spare: list[str], rng: Random) -> list[Example]:
        """The step and a damaged copy. Each is padded and renamed by chance, so that neither is a cue."""
        twins = []
        for example in (Example(valid, 1.0, idle=()), damaged(valid, spare, rng)):
            step = self._renamed(example.inference, rng) if rng.random() < RENAMED else example.inference
            extra = tuple(rng.sample(spare, rng.random() < PADDED))
            padded = step._replace(premises=step.premises + extra)
            twins.append(example._replace(inference=padded, idle=extra if example.valid else None))
        return twins

    def _renamed(self, step: Inference, rng: Random) -> Inference:
        """Only a word that two sentences share is replaced, since the step cannot rest on its meaning."""
        sentences = [sentence.lower() for sentence in (*step.premises, step.conclusion)]
        words = re.findall(r"\b[a-z]{4,}\b", " ".join(sentences))
        shared = [
            word
            for word in dict.fromkeys(words)
            if stems(word)
            and words.count(word) > 1
            and [stems(w) for w in words].count(stems(word)) == words.count(word)
        ]
        if not shared or (new := rng.choice(self._words)) in words:
            return step
        *premises, conclusion = map(partial(re.compile(rf"\b{rng.choice(shared)}\b").sub, new), sentences)
        return Inference(tuple(premises), conclusion)

    @cached_property
    def _words(self) -> tuple[str, ...]:
        text = " ".join(fact for problem in self.problems for fact in problem.facts).lower()
        return tuple(word for word in sorted(set(re.findall(r"\b[a-z]{3,}\b", text))) if stems(word))


def _merged_step(tree: Tree, rng: Random) -> Inference:
    """A step in which some conclusions, and most often all, are replaced by their own premises."""
    count, inner = len(tree.facts), [step for step in tree.steps if max(step.premises) >= len(tree.facts)]
    top = tree.steps[-1] if rng.random() < 0.65 else rng.choice(inner or tree.steps)
    premises, whole = set(top.premises), rng.random() < 0.7
    while derived := sorted(premise for premise in premises if premise >= count):
        opened = rng.choice(derived)
        wider = (premises - {opened}).union(tree.steps[opened - count].premises)
        if len(wider) > MOST_PREMISES:
            break
        premises = wider
        if not whole and rng.random() < 0.5:
            break
    return Inference(tuple(tree.sentences[premise] for premise in sorted(premises)), top.conclusion)


def _cycled[Item](items: Sequence[Item], count: int, rng: Random) -> list[Item]:
    """Every item once before any comes again."""
    return [item for _ in range(-(-count // len(items))) for item in rng.sample(items, len(items))][:count]


def _shuffled(step: Inference, rng: Random) -> Inference:
    return step._replace(premises=tuple(rng.sample(step.premises, len(step.premises))))
