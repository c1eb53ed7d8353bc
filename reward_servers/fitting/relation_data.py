"""The mixture of sources that the relation model learns from and is scored on."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from random import Random

from entailment.errors import require
from reward_servers.fitting import rule_pairs
from reward_servers.fitting.grammar import Grammar
from reward_servers.fitting.pairs import CLOSED_CLASS, PhrasePair, split_of
from reward_servers.fitting.public_pairs import (
    CONCRETE_TOPICS,
    breaking_nli_pairs,
    phrasis_pairs,
    wordnet_pairs,
)
from reward_servers.fitting.sources import locate
from reward_servers.fitting.wordnet import WordNet
from reward_servers.logic.relations import Relation

SOURCE_SHARES = {
    "wordnet": 44,
    "phrasis": 9,
    "breaking_nli": 3,
    "negated": 8,
    "modified": 9,
    "reworded": 2,
    "insertion": 15,
    "closed": 10,
}
PUBLIC_SOURCES = ("wordnet", "phrasis", "breaking_nli")
# The model reads a pair in both orders, so forward entailment also teaches reverse entailment.
_RELATION_SHARES = {
    Relation.EQUIVALENCE: 15,
    Relation.FORWARD: 47,
    Relation.NEGATION: 4,
    Relation.ALTERNATION: 17,
    Relation.INDEPENDENCE: 17,
}


class RelationData:
    def __init__(self, root: str | None) -> None:
        phrasis = list(phrasis_pairs(locate("phrasis", root)))
        breaking = list(breaking_nli_pairs(locate("breaking_nli", root)))
        wordnet = WordNet(locate("wordnet", root))
        self._grammar = Grammar(wordnet)
        self._pools: dict[tuple[str, Relation], list[tuple[PhrasePair, str]]] = defaultdict(list)
        for pair, synset in wordnet_pairs(wordnet).items():
            rarest = min(wordnet.frequency[word] for word in f"{pair.first} {pair.second}".split())
            everyday = (1 + (rarest >= 10) + (rarest >= 30)) * (2 if synset.topic in CONCRETE_TOPICS else 1)
            self._pools["wordnet", pair.relation] += [(pair, synset.part)] * everyday
        for source, pairs in (("phrasis", phrasis), ("breaking_nli", breaking)):
            for pair in dict.fromkeys(pairs):
                pair = pair.swapped() if pair.relation == Relation.REVERSE else pair
                self._pools[source, pair.relation].append((pair, ""))

    def training(self, count: int, rng: Random) -> list[PhrasePair]:
        sources = rng.choices(list(SOURCE_SHARES), list(SOURCE_SHARES.values()), k=count)
        return [
            next(pair for pair in self._stream(source, rng) if split_of(pair) == "train")
            for source in sources
        ]

    def held_out(self, split: str, count: int) -> dict[PhrasePair, str]:
        """Distinct pairs with their source, equally many for each relation as far as the data goes.

        Only negation and cover are made by rule. The rest are public pairs, which NLI too can get right.
        """
        rng = Random(split)
        by_relation: dict[Relation, dict[PhrasePair, str]] = defaultdict(dict)
        sources = [*PUBLIC_SOURCES, "negated"]
        for source in rng.choices(sources, [SOURCE_SHARES[source] for source in sources], k=20 * count):
            pair = next(self._stream(source, rng))
            fair = source != "negated" or pair.relation in (Relation.NEGATION, Relation.COVER)
            if fair and split_of(pair) == split and pair.first != pair.second:
                pair = pair.swapped() if sum(map(len, pair[:2])) % 2 else pair
                by_relation[pair.relation][pair] = source
        require(by_relation, f"The data holds no {split} pairs.")
        share = count // len(Relation)
        return dict(item for pairs in by_relation.values() for item in islice(pairs.items(), share))

    def _stream(self, source: str, rng: Random) -> Iterator[PhrasePair]:
        while True:
            yield self._draw(source, rng)

    def _draw(self, source: str, rng: Random) -> PhrasePair:
        if source == "closed":
            return rng.choice(CLOSED_CLASS)
        if source == "insertion":
            return rule_pairs.insertion(self._grammar, rng)
        pool = source if source in PUBLIC_SOURCES else "wordnet"
        relations = [relation for relation in _RELATION_SHARES if (pool, relation) in self._pools]
        if source == "negated":
            relations = [Relation.EQUIVALENCE, Relation.FORWARD]
        (relation,) = rng.choices(relations, [_RELATION_SHARES[relation] for relation in relations])
        pair, part = rng.choice(self._pools[pool, relation])
        if source == "reworded":
            return rule_pairs.reworded(pair.first, part, rng)
        if source == "negated":
            same = pair._replace(second=pair.first, relation=Relation.EQUIVALENCE)
            return rule_pairs.negated(rng.choice((same, pair, pair.swapped(), pair.swapped())), part, rng)
        pair = rule_pairs.inflected(pair, part, rng)
        if source == "modified":
            return rule_pairs.modified(
                pair.swapped() if rng.random() < 0.15 else pair, part, self._grammar, rng
            )
        return pair
