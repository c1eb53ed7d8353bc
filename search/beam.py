"""SPEH's Algorithm 1, for many problems at once. The models are behind `Guide`."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from statistics import median
from typing import NamedTuple, Protocol

from entailment.errors import require
from entailment.state import State
from search.base import Found
from search.branch import Branch, Kind, Move
from search.trace import Entry, Fate


class Proposal(NamedTuple):
    move: Move
    logp: float


class Verdict(NamedTuple):
    achievability: float
    score: float


class Guide(Protocol):
    """Each call takes the work of all beams together."""

    def propose(self, branches: Sequence[Branch]) -> list[list[Proposal]]:
        """The moves to try from each branch, best first."""

    def write(self, moves: Sequence[tuple[Branch, Move]]) -> list[str]: ...

    def judge(self, branches: Sequence[Branch]) -> list[Verdict]: ...


@dataclass(frozen=True, kw_only=True)
class BeamConfig:
    beam: int = 4
    moves: int = 2
    """How many moves are tried from each state in a round."""
    rollback: int = 1
    """For how many rounds an expanded state stays a candidate. 0 never rolls back."""
    filter: bool = True
    """Drop the candidates whose achievability is below the median."""
    abductions: int = 1
    """The most abductions that one tree may have."""
    path_weight: float = 0.0
    """The weight of the moves' log-probabilities, beside a state's own achievability and score."""
    rounds: int = 30
    """The last of them finishes every tree, so a problem costs at most rounds x beam x moves states."""

    def __post_init__(self) -> None:
        for name, least in {"beam": 1, "moves": 1, "rounds": 1, "rollback": 0, "abductions": 0}.items():
            value = getattr(self, name)
            require(
                type(value) is int and value >= least, f"search.{name} must be a whole number from {least}."
            )
        require(self.path_weight >= 0, "search.path_weight must not be negative.")


def beam_search(starts: Sequence[State], guide: Guide, config: BeamConfig) -> list[Found]:
    beams = [_Beam(start, config) for start in starts]
    _judge(guide, [node for beam in beams for node in beam.nodes])
    while running := [beam for beam in beams if beam.nodes]:
        fresh = [node for beam in running for node in beam.nodes if node.expanded_in is None]
        for node, proposals in zip(fresh, guide.propose([node.branch for node in fresh]), strict=True):
            node.untried = [one for one in proposals if _permitted(node.branch, one.move, config)]
        moves = [beam.next_moves() for beam in running]
        texts = iter(guide.write([(node.branch, one.move) for own in moves for node, one in own]))
        children = [
            beam.children([(node, one, next(texts)) for node, one in own])
            for beam, own in zip(running, moves, strict=True)
        ]
        _judge(guide, [child for own in children for child in own])
        for beam, own in zip(running, children, strict=True):
            beam.select(own)
    return [beam.result() for beam in beams]


@dataclass(eq=False)
class _Node:
    number: int
    branch: Branch
    parent: "_Node | None" = None
    move: Move | None = None
    text: str = ""
    logp: float = 0.0
    verdict: Verdict = Verdict(0.0, 0.0)  # noqa: RUF009
    untried: list[Proposal] = field(default_factory=list)
    expanded_in: int | None = None
    """The round of its first moves."""


class _Beam:
    """One problem's search. Each completed tree takes a place from the beam, until none is left."""

    def __init__(self, start: State, config: BeamConfig) -> None:
        self.nodes, self._config = [_Node(0, Branch(start))], config
        self._held: list[_Node] = []
        """States that were expanded but have moves left. The search may roll back to one."""
        self._completed: list[_Node] = []
        self._trace: list[list[Entry]] = []
        self._entered: set[Hashable] = set()
        self._made = 0

    def next_moves(self) -> list[tuple[_Node, Proposal]]:
        """No move is tried twice, or a rollback would only repeat itself."""
        moves, last_round = [], len(self._trace) + 1 >= self._config.rounds
        for node in self.nodes:
            if last_round:
                node.untried = [one for one in node.untried if one.move.kind is Kind.FINISH][:1]
            taken, node.untried = node.untried[: self._config.moves], node.untried[self._config.moves :]
            moves += [(node, one) for one in taken or [Proposal(node.branch.last_resort(), 0.0)]]
            if node.expanded_in is None:
                node.expanded_in = len(self._trace)
                self._held.append(node)
        return moves

    def children(self, moves: Sequence[tuple[_Node, Proposal, str]]) -> list[_Node]:
        """A state that is reached in several ways counts once, by the likeliest."""
        made: dict[Hashable, _Node] = {}
        for node, (move, logp), text in sorted(moves, key=lambda one: -one[0].logp - one[1].logp):
            branch = node.branch.after(move, text)
            if branch.identity not in made:
                self._made += 1
                made[branch.identity] = _Node(self._made, branch, node, move, text, node.logp + logp)
        new = [child for identity, child in made.items() if identity not in self._entered]
        return new if new or self._completed else list(made.values())  # A beam must not run empty.

    def select(self, children: list[_Node]) -> None:
        """End a round: filter the children and the held states, and keep the best as the next beam."""
        now, config = len(self._trace), self._config
        span = config.rollback if now + 1 < config.rounds else 0
        self._held = [node for node in self._held if node.untried and now - (node.expanded_in or 0) < span]
        candidates = sorted([*children, *self._held], key=self._rank, reverse=True)
        chances = {node: node.verdict.achievability * math.exp(self._path(node)) for node in candidates}
        floor = median(chances.values()) if config.filter and candidates else -math.inf
        achievable = [node for node in candidates if not chances[node] < floor]
        best = achievable[: self._config.beam - len(self._completed)]
        self._completed += [node for node in best if node.branch.closing]
        self._entered.update(node.branch.identity for node in best)
        self.nodes = [node for node in best if not node.branch.closing]
        fates = dict.fromkeys(candidates, Fate.UNACHIEVABLE) | dict.fromkeys(achievable, Fate.OUTRANKED)
        for node in best:
            fates[node] = (
                Fate.COMPLETED
                if node.branch.closing
                else Fate.ROLLED_BACK
                if node in self._held
                else Fate.KEPT
            )
        self._trace.append([self._entry(node, fate) for node, fate in fates.items()])

    def result(self) -> Found:
        return Found(max(self._completed, key=self._rank).branch.tree(), self._trace)

    def _rank(self, node: _Node) -> float:
        return node.verdict.score + self._path(node)

    def _path(self, node: _Node) -> float:
        """A held state is as likely as the best move that it has left."""
        return self._config.path_weight * (node.logp + (node.untried[0].logp if node.untried else 0.0))

    def _entry(self, node: _Node, fate: Fate) -> Entry:
        sentences = node.branch.state.sentences
        return Entry(
            state=node.number,
            parent=node.parent.number if node.parent else None,
            kind=node.move.kind.name.lower() if node.move else "start",
            premises=tuple(sentences[premise] for premise in node.move.premises) if node.move else (),
            sentence=node.text or node.branch.target,
            held=node.expanded_in is not None,
            achievability=node.verdict.achievability,
            score=self._rank(node),
            fate=fate,
        )


def _permitted(branch: Branch, move: Move, config: BeamConfig) -> bool:
    return branch.allows(move) and (
        move.kind is not Kind.ABDUCE or len(branch.abductions) < config.abductions
    )


def _judge(guide: Guide, nodes: Sequence[_Node]) -> None:
    for node, verdict in zip(nodes, guide.judge([node.branch for node in nodes]), strict=True):
        node.verdict = verdict
