"""An instruction model's probability that a premise entails a conclusion (NLDR's Table 7)."""

from collections.abc import Sequence

import torch

from entailment.errors import require
from modeling.fingerprint import fingerprint
from modeling.hardware import Hardware
from reward_servers.models.chat import ChatModel
from reward_servers.roles import Question

INSTRUCTION = "Decide whether the conclusion must be true when the premise is true. Answer Yes or No."
QUESTION = "Premise: {}\nConclusion: {}\nDoes the conclusion follow?"
EXAMPLES = (
    ("a sparrow is a bird and birds have feathers", "a sparrow has feathers", "Yes"),
    ("iron is a metal", "iron floats on water", "No"),
    ("the lamp is switched off", "the lamp gives light", "No"),
    ("heating ice makes it melt", "ice melts when it is heated", "Yes"),
)


class Judge:
    """The answer is Yes against No at the first token of the reply, so it never has to be parsed."""

    def __init__(
        self, name: str, hardware: Hardware, token_budget: int = 2048, thinking_tokens: int = 0
    ) -> None:
        examples = [
            (QUESTION.format(premise, conclusion), answer) for premise, conclusion, answer in EXAMPLES
        ]
        self.chat = ChatModel(name, hardware, INSTRUCTION, examples, token_budget)
        self.fingerprint = fingerprint([], self.chat.fingerprint, self.chat.reasons and thinking_tokens)
        self._answers = [self.chat.encode(answer)[0] for answer in ("Yes", "No")]
        require(
            len(set(self._answers)) == 2, f"{name} cannot judge: its Yes and No start with the same token."
        )
        self._thinking_tokens = thinking_tokens

    @torch.inference_mode()
    def __call__(self, questions: Sequence[Question]) -> list[float]:
        rows = self.chat.turns([QUESTION.format(*pair) for pair in questions], self._thinking_tokens)
        logits = (self.chat.logits(states[-1:], [self._answers])[0] for states in self.chat.states(rows))
        return [yes_no.softmax(-1)[0].item() for yes_no in logits]
