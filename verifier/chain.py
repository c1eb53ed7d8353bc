"""A chain of sentences, such as a language model writes, as a tree: each sentence with its premises found."""

from collections.abc import Mapping, Sequence
from itertools import combinations

from entailment.inference import Inference
from entailment.reading.claims import claims_of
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
type Search = dict[Premises, Inference]
"""The steps that might give one claim, the likeliest first."""


def chain_trees(models: Models, chains: Sequence[tuple[Sequence[str], Sequence[str]]]) -> list[Tree]:
    """For each (facts, sentences), one step for each sentence. A fact that is repeated is its own premise.

    Where a sentence gives reasons, its step is for the first claim that does not follow, or else the last.
    """
    searches = [_searches(facts, chain) for facts, chain in chains]
    asked = [
        step for chain in searches for sentence in chain for claim in sentence for step in claim.values()
    ]
    verdicts = dict(zip(asked, judge_steps(models, asked), strict=True))
    trees = []
    for (facts, _), chain in zip(chains, searches, strict=True):
        found = [[_best(claim, verdicts) for claim in sentence] for sentence in chain]
        steps = (next((step for step, follows in own if not follows), own[-1][0]) for own in found)
        trees.append(Tree(tuple(facts), tuple(steps)))
    return trees


def _searches(facts: Sequence[str], chain: Sequence[str]) -> list[list[Search]]:
    """For each sentence, one for each of its claims. A fact, and the hypothesis at the end, stay whole."""
    known, searches, stated = list(facts), [], set(map(plain, facts))
    for number, sentence in enumerate(chain, 1):
        claims = [sentence] if plain(sentence) in stated or number == len(chain) else claims_of(sentence)
        searches.append(
            [
                {
                    premises: Inference(tuple(known[premise] for premise in premises), claim)
                    for premises in _options(known, len(facts), claim)
                }
                for claim in claims
            ]
        )
        known.append(claims[-1])
    return searches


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


def _best(search: Search, verdicts: Mapping[Inference, StepVerdict]) -> tuple[Step, bool]:
    """The step, and whether it follows. If none does, the best fit shows the gap."""
    premises, step = max(search.items(), key=lambda one: verdicts[one[1]].p_valid * verdicts[one[1]].follows)
    # It was we who chose the premises, so an idle one is no fault of the chain's.
    needed = (premise for position, premise in enumerate(premises) if position not in verdicts[step].idle)
    return Step(tuple(needed), step.conclusion), verdicts[step].follows
