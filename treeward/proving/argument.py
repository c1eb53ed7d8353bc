"""Someone else's reasoning for a hypothesis: a written proof, or a chain of sentences."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from entailment.errors import located, require
from entailment.notation import WrittenStep, read_proof
from entailment.reading.claims import undecorated
from entailment.reading.markers import without_markers
from entailment.sentences import plain
from treeward.proving.question import Question, check_sentence

MAX_STEPS, MAX_PREMISES = 200, 50


@dataclass(frozen=True)
class Argument:
    question: Question
    proof: tuple[WrittenStep, ...] = ()
    chain: tuple[str, ...] = ()
    """It ends in the hypothesis."""

    @classmethod
    def of(cls, question: Question, proof: object, chain: object) -> Self:
        with located(question.place):
            require(question.facts, "There are no facts.")
            require(proof or chain, "Give a 'proof' in EntailmentBank's notation, or a 'chain' of sentences.")
            require(not (proof and chain), "Give a 'proof' or a 'chain', not both.")
            if chain:
                return cls(question, chain=_checked_chain(chain, question.hypothesis))
            return cls(question, proof=_checked_proof(proof, question))


def _checked_proof(proof: object, question: Question) -> tuple[WrittenStep, ...]:
    require(isinstance(proof, str), "The 'proof' must be text in EntailmentBank's notation.")
    *steps, last = read_proof(str(proof).strip().removeprefix("$proof$").lstrip(" ="), question.facts)
    require(len(steps) < MAX_STEPS, f"The proof has more than {MAX_STEPS} steps.")
    for step in (*steps, last):
        require(len(step.premises) <= MAX_PREMISES, f"{step.name} has more than {MAX_PREMISES} premises.")
        check_sentence(step.text or question.hypothesis, step.name)
    return (*steps, last._replace(text=question.hypothesis))


def _checked_chain(chain: object, hypothesis: str) -> tuple[str, ...]:
    require(isinstance(chain, list | tuple), "The 'chain' must be a list of sentences.")
    assert isinstance(chain, Sequence)
    require(len(chain) <= MAX_STEPS, f"The chain has more than {MAX_STEPS} sentences.")
    for number, sentence in enumerate(chain, 1):
        check_sentence(sentence, f"Sentence {number} of the chain")
    sentences = without_markers(list(map(undecorated, chain)))
    return (*sentences, *([] if plain(sentences[-1]) == plain(hypothesis) else [hypothesis]))
