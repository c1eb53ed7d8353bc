"""Problems of made-up words, with the sizes of EntailmentBank's."""

import zlib
from itertools import pairwise, product
from random import Random

from entailment.problem import Problem
from entailment.tree import Step, Tree
from policy.t5.text import Prompt

STEPS = (1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 3, 4, 4, 4, 5, 6, 7, 9)
CONCLUSION_TOKENS = (7, 8, 9, 9, 10, 10, 11, 12, 12, 13, 14, 14, 15, 16, 17, 18, 19, 21, 22, 27)
"""Both are twenty quantiles of EntailmentBank's training split."""
TERM_WORDS = (1, 1, 1, 2, 2, 3, 4, 5, 7, 10)
"""With these, a fact has 11 tokens on average, as there."""
FACTS = 25
WORDS = ["".join(letters) for letters in product("bdfgklmnprstvz", "aeiou", "bdgkmp", "aiou")]


def problems(task: int, count: int, seed: int, steps: tuple[int, ...] = STEPS) -> list[Problem]:
    rng = Random(f"{task} {seed}")
    return [_chain(f"{seed}-{n}", task, steps[n % len(steps)], rng) for n in range(count)]


def conclusion_tokens(prompt: Prompt) -> int:
    """A random T5 never ends a sentence, so it is stopped after this many tokens."""
    return CONCLUSION_TOKENS[zlib.crc32("".join(prompt).encode()) % len(CONCLUSION_TOKENS)]


def _chain(name: str, task: int, steps: int, rng: Random) -> Problem:
    def term() -> str:
        return " ".join(rng.sample(WORDS, rng.choice(TERM_WORDS)))

    terms = [term() for _ in range(steps + 2)]
    leaves = [f"{a} is a kind of {b}" for a, b in pairwise(terms)]
    spare = [f"{term()} is a kind of {term()}" for _ in range(FACTS - len(leaves) if task == 2 else 0)]
    facts = (*leaves, *spare)
    known = [0, *range(len(facts), len(facts) + steps)]
    proof = [
        Step(tuple(sorted((known[n], n + 1))), f"{terms[0]} is a kind of {terms[n + 2]}")
        for n in range(steps)
    ]
    labels = tuple(f"sent{n + 1}" for n in range(len(facts)))
    return Problem(name, proof[-1].conclusion, facts, labels, task == 1, Tree(facts, tuple(proof))).shuffled(
        rng
    )
