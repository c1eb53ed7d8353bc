"""Gold trees as paths of search states, with the wrong turns that can be taken from each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from itertools import combinations
from random import Random
from statistics import fmean

from entailment.demonstrations import Demonstration, demonstrate
from entailment.problem import Problem
from entailment.tree import Step
from modeling.lexicon import stems
from policy.model import Policy
from search.branch import Branch, Kind, Move
from search.controller.config import ControllerConfig
from search.writing import ConclusionWriter

PROPOSALS = 4
SWAPPED, ABDUCED = 0.5, 0.15
"""Shares of the gold states that get a step with one premise swapped, and that get abductions."""


@dataclass
class GoldState:
    """A search state on the way to a gold tree, with the right and wrong ways on from it."""

    branch: Branch
    leaves: frozenset[str]
    right: dict[Move, float] = field(default_factory=dict)
    """Its gold pairs and abductions. Of two pairs, the one with the lower number is the more feasible."""
    wrong: list[Branch] = field(default_factory=list)
    """States that follow from a wrong move."""
    abduced: "GoldState | None" = None
    """The next state of a gold tree that is found by abduction."""


def gold_paths(
    problems: Sequence[Problem], policy: Policy, config: ControllerConfig, rng: Random
) -> list[list[GoldState]]:
    """A path for each problem as Task 1 has it and, if it has distractors, one with the likeliest of them."""
    variants = [variant for problem in problems for variant in _variants(problem, config.facts, rng)]
    shown = [list(demonstrate(problem, rng)) for problem in variants]
    write = ConclusionWriter(policy)
    own = iter(write([(Branch(one.state), Move.of(one.taken)) for path in shown for one in path]))
    paths, abductions = [], []
    for problem, path in zip(variants, shown, strict=True):
        texts = [next(own) for _ in path]
        if in_gold_words := rng.random() >= config.own_conclusions:
            texts = [one.conclusion for one in path]
        paths.append(_gold_states(problem, path, texts, config.feasibility))
        abductions += [
            (paths[-1], *one, in_gold_words) for one in _gold_abductions(problem, path, paths[-1], rng)
        ]
    written = write([(gold_path[time].branch, move) for gold_path, time, move, _, _ in abductions])
    for (gold_path, time, move, gold, in_gold_words), text in zip(abductions, written, strict=True):
        _add_abduced(gold_path, time, move, gold if in_gold_words else text)
    demonstrated = [
        pair for path, own in zip(paths, shown, strict=True) for pair in zip(path, own, strict=False)
    ]
    _add_wrong_turns(demonstrated, policy, write, rng)
    # A wrong turn may leave the same open sentences as a right one. The controller sees nothing else, so it
    # could not tell them apart, and such a turn is no example of a mistake.
    for gold_path in paths:
        views = {one.branch.view(one.branch.shown) for one in gold_path}
        for gold_state in gold_path:
            gold_state.wrong = [
                branch for branch in gold_state.wrong if branch.view(branch.shown) not in views
            ]
    return paths


def whole_starts(problems: Sequence[Problem], limit: int) -> list[list[GoldState]]:
    """Paths of one state with all of a problem's facts, from which the fact head learns to narrow them."""
    return [
        [GoldState(Branch(problem.start), _leaves(problem))]
        for problem in problems
        if not problem.exhaustive and len(problem.facts) > limit and problem.gold.facts == problem.facts
    ]


def _variants(problem: Problem, limit: int, rng: Random) -> Iterator[Problem]:
    gold = problem.gold
    needed = sorted(
        {premise for step in gold.steps for premise in step.premises if premise < len(gold.facts)}
    )
    yield replace(problem.with_facts(needed), exhaustive=True)
    if not problem.exhaustive:
        wanted = set(stems(problem.hypothesis))

        def likeness(fact: int) -> float:
            own = stems(gold.facts[fact])
            return len(wanted.intersection(own)) / (1 + len(own)) + rng.random() / 2

        spare = sorted(sorted(set(range(len(problem.facts))) - set(needed)), key=likeness, reverse=True)
        yield problem.with_facts(needed + spare[: max(0, limit - len(needed))])


def _leaves(problem: Problem) -> frozenset[str]:
    return frozenset(problem.gold.facts[leaf] for leaf in problem.gold.leaves[-1])


def _gold_states(
    problem: Problem, path: list[Demonstration], texts: list[str], feasibility: str
) -> list[GoldState]:
    gold, leaves, gold_path = problem.gold, _leaves(problem), []
    depths = {problem.hypothesis: 0}
    for step in reversed(gold.steps):
        depths |= {gold.sentences[p]: depths.get(step.conclusion, 0) + 1 for p in step.premises}

    def distance(premises: list[str]) -> float:
        if feasibility == "similarity":
            return -fmean(
                SequenceMatcher(None, p, problem.hypothesis, False).find_longest_match().size
                for p in premises
            )
        return fmean(depths[premise] for premise in premises) if feasibility == "distance" else 0.0  # Eq. 2

    for shown in path:
        text = shown.state.sentences
        steps = tuple(Step(step.premises, own) for step, own in zip(shown.state.steps, texts, strict=False))
        gold_state = GoldState(Branch(replace(shown.state, steps=steps)), leaves)
        for action in shown.actions:  # In a step of more than two premises, every pair counts.
            kind = Kind.FINISH if action.final and len(action.premises) == 2 else Kind.DEDUCE
            for pair in combinations(sorted({*action.premises} & {*gold_state.branch.open}), 2):
                gold_state.right[Move(pair, kind)] = distance([text[premise] for premise in pair])
        gold_path.append(gold_state)
    return [*gold_path, GoldState(gold_path[-1].branch.after(Move.of(path[-1].taken)), leaves)]


def _gold_abductions(
    problem: Problem, path: list[Demonstration], gold_path: list[GoldState], rng: Random
) -> Iterator[tuple[int, Move, str]]:
    """Marks as right the abductions that undo the last gold step. Yields some, with the missing premise."""
    top = [problem.gold.sentences[premise] for premise in problem.gold.steps[-1].premises]
    for time, (shown, gold_state) in enumerate(zip(path, gold_path, strict=False)):
        text = shown.state.sentences
        known = [number for number in gold_state.branch.open if text[number] in top]
        if (
            len(top) == 2
            and len(known) == 1
            and gold_state.branch.allows(move := Move((*known,), Kind.ABDUCE))
        ):
            gold_state.right[move] = 0.0
            if rng.random() < 2 * ABDUCED:
                yield time, move, top[top[0] == text[known[0]]]


def _add_abduced(gold_path: list[GoldState], time: int, move: Move, missing: str) -> None:
    """If one deduction was left before the last step, it now finishes the tree."""
    gold_state = gold_path[time]
    pairs = {pair.premises: distance for pair, distance in gold_state.right.items() if pair != move}
    kind = Kind.FINISH if time == len(gold_path) - 3 and len(pairs) == 1 else Kind.DEDUCE
    right = {Move(premises, kind): distance for premises, distance in pairs.items()}
    gold_state.abduced = GoldState(gold_state.branch.after(move, missing), gold_state.leaves, right)
    if kind is Kind.FINISH:
        gold_path[time + 1].abduced = GoldState(
            gold_state.abduced.branch.after(min(right)), gold_state.leaves
        )


def _add_wrong_turns(
    demonstrated: list[tuple[GoldState, Demonstration]], policy: Policy, write: ConclusionWriter, rng: Random
) -> None:
    proposals = policy.propose([gold_state.branch.state for gold_state, _ in demonstrated], PROPOSALS)
    turns = [
        (gold_state, move)
        for (gold_state, shown), proposal in zip(demonstrated, proposals, strict=True)
        for move in _wrong_moves(gold_state, shown, [Move.of(one.action) for one in proposal.candidates], rng)
    ]
    for (gold_state, move), text in zip(turns, write([(s.branch, move) for s, move in turns]), strict=True):
        gold_state.wrong.append(child := gold_state.branch.after(move, text))
        state = child.state
        rest = tuple(n for n in child.open if n >= len(state.facts) or state.facts[n] in gold_state.leaves)
        if not child.closing and len(rest) == 2:  # Add the wrong tree that the search would end with too.
            gold_state.wrong.append(child.after(Move(rest, Kind.FINISH)))


def _wrong_moves(
    gold_state: GoldState, shown: Demonstration, proposed: list[Move], rng: Random
) -> list[Move]:
    """The policy's likeliest mistakes, and at times a swapped premise or a wrong abduction."""
    branch, right = gold_state.branch, set(map(Move.of, (*shown.actions, shown.taken)))
    right.update(move for move in gold_state.right if move.kind is Kind.ABDUCE)
    wrong = [move for move in proposed if move not in right]
    moves = [move for kind in (Kind.DEDUCE, Kind.FINISH) for move in [m for m in wrong if m.kind is kind][:1]]
    spare = [number for number in branch.open if number not in shown.taken.premises]
    if spare and rng.random() < SWAPPED:
        kept = rng.sample(shown.taken.premises, len(shown.taken.premises) - 1)
        moves.append(Move(tuple(sorted([*kept, rng.choice(spare)])), Move.of(shown.taken).kind))
    if rng.random() < ABDUCED and not shown.taken.final:
        moves.append(Move((rng.choice(shown.taken.premises),), Kind.ABDUCE))
    return [move for move in dict.fromkeys(moves) if move not in right and branch.allows(move)]
