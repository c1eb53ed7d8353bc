"""Phrase pairs whose relation comes from WordNet, PhrasIS or Breaking-NLI."""

import json
import zipfile
from collections.abc import Iterator
from itertools import combinations, product
from pathlib import Path
from random import Random

from entailment.errors import InputError, require
from entailment.textfile import read_lines
from reward_servers.fitting.pairs import PhrasePair
from reward_servers.fitting.wordnet import Synset, WordNet
from reward_servers.logic.difference import runs
from reward_servers.logic.relations import Relation
from reward_servers.logic.sentence import Sentence
from reward_servers.logic.words import word_set

HYPERNYM_STEPS = 7
CONCRETE_TOPICS = {5, 6, 8, 13, 17, 20, 27}
"""Animals, artifacts, body parts, food, natural objects, plants, substances: siblings exclude each other."""
_NEGATING_PREFIXES = ("un", "in", "im", "ir", "il", "non", "dis")
_BROAD_KINDS = word_set(
    "animal mammal bird fish insect person plant tree food beverage vehicle clothing sport"
)
_TOO_ABSTRACT = {"entity", "physical_entity", "abstraction", "whole", "causal_agent", "matter", "relation"}
# SIMI is left out: it holds alternatives and near-synonyms alike.
_PHRASIS = {
    "EQUI": Relation.EQUIVALENCE,
    "FORW": Relation.FORWARD,
    "BACK": Relation.REVERSE,
    "OPPO": Relation.ALTERNATION,
    "REL": Relation.INDEPENDENCE,
    "UNR": Relation.INDEPENDENCE,
}


def wordnet_pairs(wordnet: WordNet) -> dict[PhrasePair, Synset]:
    """Each pair with the synset of its first word. Where senses disagree, the closer relation counts."""
    synsets = [synset for synset in wordnet.synsets.values() if synset.lemmas]
    related: dict[frozenset[str], tuple[PhrasePair, Synset]] = {}
    links = [(relation, synset, other) for synset in synsets for relation, other in _links(wordnet, synset)]
    rng = Random(0)
    for part in "nva":
        peers = [synset for synset in synsets if synset.part == part]
        strangers = zip(peers, rng.sample(peers, len(peers)), strict=True)
        links += [(Relation.INDEPENDENCE, a, b) for a, b in strangers if a.topic != b.topic or part == "a"]
    for relation, synset, other in sorted(links, key=lambda link: link[0]):
        both = (
            combinations(synset.lemmas, 2)
            if other is synset
            else product(synset.lemmas[:2], other.lemmas[:2])
        )
        for first, second in both:
            negated = any(second == p + first or first == p + second for p in _NEGATING_PREFIXES)
            label = Relation.NEGATION if negated and synset.part in "ar" and relation else relation
            if first != second:
                related.setdefault(frozenset((first, second)), (PhrasePair(first, second, label), synset))
    return dict(related.values())


def _links(wordnet: WordNet, synset: Synset) -> Iterator[tuple[Relation, Synset]]:
    yield Relation.EQUIVALENCE, synset
    level = [synset]
    for step in range(HYPERNYM_STEPS):
        level = [parent for child in level for parent in wordnet.linked(child, "@")]
        near = step < (3 if synset.topic in CONCRETE_TOPICS else 2 if synset.part == "n" else 1)
        for ancestor in level:
            if ancestor.first_lemma in _BROAD_KINDS or (near and ancestor.first_lemma not in _TOO_ABSTRACT):
                yield Relation.FORWARD, ancestor
    yield from ((Relation.ALTERNATION, antonym) for antonym in wordnet.linked(synset, "!"))
    for parent in wordnet.linked(synset, "@") if synset.topic in CONCRETE_TOPICS else []:
        siblings = [child for child in wordnet.linked(parent, "~") if child.lemmas and child is not synset]
        chosen = Random(synset.first_lemma).sample(siblings, min(3, len(siblings)))
        yield from ((Relation.ALTERNATION, sibling) for sibling in chosen)


def phrasis_pairs(folder: Path) -> Iterator[PhrasePair]:
    for path in sorted(folder.glob("PhrasIS.*.txt")):
        for number, line in enumerate(read_lines(path), 1):
            fields = [field.strip().lower() for field in line.split("\t")]
            require(len(fields) >= 4, f"{path}, line {number}: expected a score, a label and two phrases.")
            if (label := fields[1].upper()) in _PHRASIS:
                yield PhrasePair(fields[2], fields[3], _PHRASIS[label])


def breaking_nli_pairs(folder: Path) -> Iterator[PhrasePair]:
    """The words in which two sentences differ. Entailment has no direction here, except for synonyms."""
    path = folder / "breaking_nli_dataset.zip"
    try:
        rows = list(map(json.loads, zipfile.Path(path, "data/dataset.jsonl").read_bytes().splitlines()))
    except (OSError, KeyError, ValueError, zipfile.BadZipFile) as error:
        raise InputError(f"{path} is not the Breaking-NLI archive: {error}") from error
    for row in rows:
        first, second = Sentence([row["sentence1"]]), Sentence([row["sentence2"]])
        gaps = [run for run in runs(first.forms, second.forms) if not run.shared]
        synonyms = row["category"] == "synonyms"
        if (
            len(gaps) == 1
            and gaps[0].source
            and gaps[0].target
            and (synonyms or row["gold_label"] == "contradiction")
        ):
            relation = Relation.EQUIVALENCE if synonyms else Relation.ALTERNATION
            yield PhrasePair(first.phrase(gaps[0].source), second.phrase(gaps[0].target), relation)
