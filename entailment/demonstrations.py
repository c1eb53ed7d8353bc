"""Gold trees unrolled into the states that a policy meets, in random orders."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from entailment.problem import Problem
from entailment.state import Action, State


@dataclass(frozen=True)
class Demonstration:
    state: State
    actions: tuple[Action, ...]
    """Every gold step that is available and legal here. Empty if the rules exclude them all."""
    taken: Action
    conclusion: str


def demonstrate(problem: Problem, rng: Random) -> Iterator[Demonstration]:
    """One for each gold step whose leaves the problem offers, with shuffled facts and in a random order."""
    problem = problem.shuffled(rng)
    gold, state = problem.gold, problem.start
    numbers = {fact: fact for fact in range(len(problem.facts))}
    waiting = list(range(len(gold.steps)))
    root = waiting[-1]
    while True:
        available = {
            index: Action(tuple(sorted(numbers[p] for p in gold.steps[index].premises)), index == root)
            for index in waiting
            if numbers.keys() >= set(gold.steps[index].premises) and (index != root or len(waiting) == 1)
        }
        if not available:
            return
        legal = [index for index, action in available.items() if state.allows(action)]
        index = rng.choice(legal or list(available))
        conclusion = gold.steps[index].conclusion
        yield Demonstration(state, tuple({available[i]: None for i in legal}), available[index], conclusion)
        waiting.remove(index)
        numbers[len(gold.facts) + index] = len(state.sentences)
        state = state.after(available[index], conclusion)
