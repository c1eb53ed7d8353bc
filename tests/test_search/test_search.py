"""The beam search under scripted guides: no model and no Ray."""

import itertools
import math
import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entailment.notation import proof_of, read_proof
from entailment.state import State
from entailment.tree import Step
from search.beam import BeamConfig, Proposal, Verdict, beam_search
from search.branch import Branch, Kind, Move
from search.trace import Fate

START = State("H", ("s1", "s2", "s3", "s4"), exhaustive=True)


def deduce(*premises):
    return Move(premises, Kind.DEDUCE)


def finish(*premises):
    return Move(premises, Kind.FINISH)


def abduce(known):
    return Move((known,), Kind.ABDUCE)


def named(branch):
    text = branch.state.sentences
    waiting = " ".join(sorted(text[number] for number in branch.open))
    return f"{'done ' if branch.closing else ''}{branch.target}: {waiting}"


class Script:
    """A sentence is named for how it was made. What the script does not list is hopeless."""

    def __init__(self, moves, verdicts):
        self.moves, self.verdicts, self.written, self.judged = moves, verdicts, [], []

    def propose(self, branches):
        return [[Proposal(move, -1.0) for move in self.moves.get(named(b), [])] for b in branches]

    def write(self, moves):
        self.written.append(list(moves))
        texts = [sorted(branch.state.sentences[p] for p in move.premises) for branch, move in moves]
        return [
            f"{branch.target}-{own[0]}" if move.kind is Kind.ABDUCE else f"({'+'.join(own)})"
            for (branch, move), own in zip(moves, texts, strict=True)
        ]

    def judge(self, branches):
        self.judged.append(list(branches))
        return [Verdict(*self.verdicts.get(named(branch), (0.1, 0.1))) for branch in branches]


def figure_6():
    """After s1 & s4 the step head prefers a wrong abduction with s3 to the right step s2 & s3."""
    return Script(
        {
            "H: s1 s2 s3 s4": [deduce(0, 3)],
            "H: (s1+s4) s2 s3": [abduce(2), deduce(1, 2)],
            "H: (s1+s4) (s2+s3)": [finish(4, 5)],
            "H-s3: (s1+s4) s2": [finish(1, 4)],
        },
        {
            "H: (s1+s4) s2 s3": (0.8, 0.6),
            "H-s3: (s1+s4) s2": (0.2, 0.7),
            "H: (s1+s4) (s2+s3)": (0.9, 0.8),
            "done H: (s1+s4) (s2+s3)": (0.9, 0.9),
        },
    )


def proof(found):
    return proof_of(found.tree, [f"sent{i + 1}" for i in range(len(found.tree.facts))])


def test_a_wrong_branch_is_detected_and_rolled_back():
    (found,) = beam_search([START], figure_6(), BeamConfig(beam=1, moves=1))
    assert (
        proof(found)
        == "sent1 & sent4 -> int1: (s1+s4); sent2 & sent3 -> int2: (s2+s3); int1 & int2 -> hypothesis;"
    )
    assert [(entry.kind, entry.held, entry.fate) for entry in found.trace[1]] == [
        ("abduce", False, Fate.UNACHIEVABLE),
        ("deduce", True, Fate.ROLLED_BACK),
    ]


@pytest.mark.parametrize("without", [{"rollback": 0}, {"filter": False}])
def test_the_same_case_fails_without_rollback_or_without_the_filter(without):
    (found,) = beam_search([START], figure_6(), BeamConfig(beam=1, moves=1, **without))
    assert (
        proof(found)
        == "sent1 & sent4 -> int1: (s1+s4); sent2 & int1 -> int2: H-s3; sent3 & int2 -> hypothesis;"
    )


@pytest.mark.parametrize(("span", "recovers"), [(1, False), (2, True)])
def test_the_span_is_how_often_a_state_may_be_returned_to(span, recovers):
    script = figure_6()
    script.moves["H: (s1+s4) s2 s3"].insert(0, deduce(1, 4))
    (found,) = beam_search([START], script, BeamConfig(beam=1, moves=1, rollback=span))
    assert ("(s2+s3)" in proof(found)) == recovers


@pytest.mark.parametrize(("span", "recovers"), [(1, False), (2, True)])
def test_a_longer_span_undoes_an_error_that_shows_a_step_late(span, recovers):
    script = figure_6()
    script.moves |= {"H: s1 s2 s3 s4": [deduce(0, 1), deduce(0, 3)], "H: (s1+s2) s3 s4": [deduce(2, 3)]}
    script.moves["H: (s1+s4) s2 s3"].reverse()
    script.verdicts |= {"H: s1 s2 s3 s4": (0.5, 0.5), "H: (s1+s2) s3 s4": (0.7, 0.7)}
    (found,) = beam_search([START], script, BeamConfig(beam=1, moves=1, rollback=span))
    assert ("(s1+s4)" in proof(found)) == recovers


def test_a_slightly_lower_achievability_does_not_filter_out_a_far_likelier_tree():
    script = Script({}, {"done H: s1 s2 s3 s4": (0.47, 0), "H: (s1+s2) s3 s4": (0.6, 0)})
    script.propose = lambda branches: [[Proposal(finish(0, 1, 2, 3), -0.1), Proposal(deduce(0, 1), -9)]]
    (found,) = beam_search([START], script, BeamConfig(path_weight=1))
    assert len(found.tree.steps) == 1


def test_two_abductions_fold_back_into_a_tree():
    branch = Branch(START).after(abduce(3), "m1").after(abduce(0), "m2").after(finish(1, 2))
    assert branch.tree().steps == (Step((1, 2), "m2"), Step((0, 4), "m1"), Step((3, 5), "H"))


def test_a_state_reached_in_two_orders_is_scored_once():
    moves = {"H: s1 s2 s3 s4": [deduce(0, 1), deduce(2, 3)], "H: (s1+s2) s3 s4": [deduce(2, 3)]}
    script = Script(moves | {"H: (s3+s4) s1 s2": [deduce(0, 1)]}, {})
    beam_search([START], script, BeamConfig())
    assert [named(branch) for branch in script.judged[2]] == ["H: (s1+s2) (s3+s4)"]


def test_the_moves_probabilities_decide_between_equal_states():
    script = Script({}, {})
    script.propose = lambda branches: (
        [[Proposal(finish(0, 1), -3), Proposal(finish(2, 3), -1)]] * len(branches)
    )
    (found,) = beam_search([State("H", START.facts, False)], script, BeamConfig(path_weight=1))
    assert proof(found) == "sent3 & sent4 -> hypothesis;"


class Arbitrary(Script):
    """Any moves, legal or not, and any scores, as a function of the branch and a seed."""

    def __init__(self, seed, scores):
        super().__init__({}, {})
        self.seed, self.scores = seed, scores

    def draw(self, *key):
        return zlib.crc32(repr((self.seed, key)).encode())

    def propose(self, branches):
        proposals = []
        for branch in branches:
            numbers = range(len(branch.state.sentences))
            sets = [own for size in (1, 2, 3) for own in itertools.combinations(numbers[-6:], size)]
            moves = sorted(
                map(Move, sets * 3, [k for k in Kind for _ in sets], strict=False),
                key=lambda m: self.draw(branch, m),
            )
            proposals.append([Proposal(move, -1.0) for move in moves[: self.draw(branch) % 12]])
        return proposals

    def write(self, moves):
        self.written.append(list(moves))
        return [f"c{self.draw(branch, move) % 3}" for branch, move in moves]

    def judge(self, branches):
        return [Verdict(*(self.scores[self.draw(b, i) % len(self.scores)] for i in (0, 1))) for b in branches]


STARTS = st.builds(
    lambda count, exhaustive: State("H", tuple(f"s{i}" for i in range(count)), exhaustive),
    st.integers(1, 7) | st.just(25),
    st.booleans(),
)
CONFIGS = st.builds(
    BeamConfig,
    beam=st.integers(1, 4),
    moves=st.integers(1, 3),
    rollback=st.integers(0, 3),
    filter=st.booleans(),
    abductions=st.integers(0, 2),
    path_weight=st.sampled_from([0, 1]),
    rounds=st.integers(1, 25),
)
SCORES = st.lists(st.floats() | st.sampled_from([0.0, math.inf, -math.inf, math.nan]), min_size=1, max_size=5)


@settings(max_examples=150)
@given(st.lists(STARTS, min_size=1, max_size=2), CONFIGS, st.integers(), SCORES)
def test_on_any_scores_a_search_ends_in_a_tree_within_its_budget(starts, config, seed, scores):
    guide = Arbitrary(seed, scores)
    results = beam_search(starts, guide, config)
    assert len(guide.written) <= config.rounds
    assert all(len(moves) <= len(starts) * config.beam * config.moves for moves in guide.written)
    for start, found in zip(starts, results, strict=True):
        tree = found.tree
        assert tree.is_sound and all(tree.connected) and tree.steps[-1].conclusion == "H"
        assert not start.exhaustive or len(tree.leaves[-1]) == len(start.facts)
        read_proof(proof(found), [f"sent{i + 1}" for i in range(len(start.facts))])
        assert (
            beam_search([start], Arbitrary(seed, scores), config)[0].tree == tree
        )  # whatever shares its batch
