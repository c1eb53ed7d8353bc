"""A chain of sentences, such as a language model writes, as a tree: each sentence with its premises found."""

from collections.abc import Sequence
from itertools import combinations

from entailment.inference import Inference
from entailment.sentences import plain
from entailment.tree import Step, Tree
from modeling.lexicon import stems
from reward_servers.logic.deduction import Outcome, decide
from reward_servers.roles import Models
from verifier.step import StepVerdict, judge_steps

NEAREST, RECENT = 6, 3
"""Premises are sought among the sentences that share most words with the conclusion, and the latest ones."""
MOST_PREMISES = 4
TRIES = 6
"""Sets of premises that the model is asked about. Each further one is another chance of a false pass."""

type Premises = tuple[int, ...]


def chain_trees(models: Models, chains: Sequence[tuple[Sequence[str], Sequence[str]]]) -> list[Tree]:
    """For each (facts, sentences), one step for each sentence. A fact that is repeated is its own premise."""
    options = {
        (row, index): _options([*facts, *chain[:index]], len(facts), sentence)
        for row, (facts, chain) in enumerate(chains)
        for index, sentence in enumerate(chain)
    }
    known = [[*facts, *chain] for facts, chain in chains]
    asked = [
        Inference(tuple(known[row][premise] for premise in premises), chains[row][1][index])
        for (row, index), own in options.items()
        for premises in own
    ]
    verdicts = iter(judge_steps(models, asked))
    best = {place: _best([(premises, next(verdicts)) for premises in own]) for place, own in options.items()}
    return [
        Tree(tuple(facts), tuple(Step(best[row, index], sentence) for index, sentence in enumerate(chain)))
        for row, (facts, chain) in enumerate(chains)
    ]


def _options(known: Sequence[str], facts: int, conclusion: str) -> list[Premises]:
    """A set that proves the conclusion if there is one, and otherwise those whose words fit it best."""
    spelled = list(map(plain, known))
    if (wanted := plain(conclusion)) in spelled:
        return [(spelled.index(wanted),)]
    words, own = [set(stems(sentence)) for sentence in spelled], set(stems(wanted))
    recent = list(dict.fromkeys(map(spelled.index, spelled[max(facts, len(known) - RECENT) :])))
    first_mentions = {sentence: number for number, sentence in reversed(list(enumerate(spelled)))}.values()
    nearest = sorted(first_mentions, key=lambda n: (-len(words[n] & own) / (1 + len(words[n])), -n))
    pool = sorted({*recent, *nearest[:NEAREST]})
    linked = set().union(*(words[number] for number in pool))
    bridges = [number for number in nearest[NEAREST:] if number not in pool and words[number] <= linked]
    for offered in (recent[-2:], pool, sorted([*pool, *bridges[:NEAREST]])):
        decision = decide([spelled[number] for number in offered], wanted) if offered else None
        if decision and decision.outcome is Outcome.PROVED and 0 < len(decision.used) <= MOST_PREMISES:
            return [tuple(sorted(offered[number] for number in decision.used))]

    def fit(premises: Premises) -> float:
        """High where the premises hold the conclusion's words, and share their other words."""
        held = [word for premise in premises for word in words[premise]]
        loose = sum(held.count(word) == 1 for word in held if word not in own)
        return (
            len(own.intersection(held))
            - 0.3 * loose
            - 0.25 * len(premises)
            + 0.3 * len({*premises} & {*recent})
        )

    sets = [one for size in range(1, MOST_PREMISES) for one in combinations(pool, size)]
    return sorted(sets, key=fit, reverse=True)[:TRIES]


def _best(options: Sequence[tuple[Premises, StepVerdict]]) -> Premises:
    """Less its idle premises, since it was we who chose them. If none passes, the best fit shows the gap."""
    premises, verdict = max(options, key=lambda option: option[1].p_valid * option[1].follows)
    return tuple(premise for position, premise in enumerate(premises) if position not in verdict.idle)
