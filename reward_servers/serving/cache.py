"""Recent answers, within a bound on memory."""

import sys
from collections import OrderedDict

from reward_servers.roles import Question

_TABLE_BYTES = 100
"""Roughly what an OrderedDict spends on one entry."""


class AnswerCache:
    """Forgets the least recently used answer first."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.size = 0
        self._answers: OrderedDict[Question, bytes] = OrderedDict()

    def get(self, question: Question) -> bytes | None:
        answer = self._answers.get(question)
        if answer is not None:
            self._answers.move_to_end(question)
        return answer

    def add(self, question: Question, answer: bytes) -> None:
        """The question must not be in the cache."""
        self._answers[question] = answer
        self.size += _size(question, answer)
        while self.size > self.capacity:
            self.size -= _size(*self._answers.popitem(last=False))


def _size(question: Question, answer: bytes) -> int:
    return _TABLE_BYTES + sum(map(sys.getsizeof, (question, *question, answer)))
