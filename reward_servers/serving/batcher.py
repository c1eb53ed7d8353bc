"""One queue of all callers' questions, which the model takes in batches."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field

from entailment.errors import InputError, TreewardError
from reward_servers.roles import Question
from reward_servers.serving.cache import AnswerCache
from reward_servers.serving.config import ServerConfig
from reward_servers.serving.metrics import Metrics

log = logging.getLogger(__name__)


class Overloaded(TreewardError):
    """The queue has no room for a request."""


class ModelFailure(TreewardError):
    """The model raised an error, or gave an unusable answer."""


@dataclass
class _Job:
    done: asyncio.Event = field(default_factory=asyncio.Event)
    outcome: bytes | Exception = b""
    callers: int = 0


def estimate_tokens(question: Question) -> int:
    """Four characters to a token, and a separator for each text: only the model has a tokenizer."""
    return sum(len(text) // 4 + 2 for text in question)


class Batcher:
    """Lives on one event loop. The model runs on a thread of its own, so that the loop keeps answering."""

    def __init__(
        self, model: Callable[[list[Question]], list[bytes]], config: ServerConfig, metrics: Metrics
    ) -> None:
        self._model = model
        self._config = config
        self._metrics = metrics
        self._cache = AnswerCache(int(config.cache_megabytes * 2**20))
        self._waiting: dict[Question, _Job] = {}
        self._running: dict[Question, _Job] = {}
        self._waiting_tokens = 0
        self._arrivals = 0
        self._arrived = asyncio.Event()
        self._sources = [metrics.questions.labels(source) for source in ("cache", "merged", "model")]
        metrics.queue_questions.set_function(lambda: len(self._waiting))
        metrics.cache_bytes.set_function(lambda: self._cache.size)

    async def ask(self, questions: Sequence[Question]) -> list[bytes]:
        answers = {q: answer for q in questions if (answer := self._cache.get(q)) is not None}
        jobs = self._enqueue([q for q in questions if q not in answers], cached=len(answers))
        try:
            for question, job in jobs.items():
                await job.done.wait()
                if isinstance(job.outcome, Exception):
                    raise job.outcome
                answers[question] = job.outcome
        finally:
            for question, job in jobs.items():
                job.callers -= 1
                if not job.callers and self._waiting.get(question) is job:
                    self._dequeue(question)
        return [answers[question] for question in questions]

    def _enqueue(self, questions: list[Question], cached: int) -> dict[Question, _Job]:
        """Queues all or nothing and never yields, so a lone caller's batches do not depend on timing."""
        distinct = dict.fromkeys(questions)
        new = [q for q in distinct if q not in self._waiting and q not in self._running]
        if len(self._waiting) + len(new) > self._config.max_queue:
            raise Overloaded(f"The queue of {self._config.max_queue} questions is full.")
        for source, count in zip(self._sources, (cached, len(distinct) - len(new), len(new)), strict=True):
            if count:
                source.inc(count)
        if new:
            self._waiting.update((question, _Job()) for question in new)
            self._waiting_tokens += sum(map(estimate_tokens, new))
            self._arrivals += 1
            self._arrived.set()
        jobs = {q: self._waiting.get(q) or self._running[q] for q in distinct}
        for job in jobs.values():
            job.callers += 1
        return jobs

    def _dequeue(self, question: Question) -> _Job:
        self._waiting_tokens -= estimate_tokens(question)
        return self._waiting.pop(question)

    async def run(self) -> None:
        """Feed the model until cancelled."""
        loop = asyncio.get_running_loop()
        crowd = 0
        with ThreadPoolExecutor(1, "model") as thread:
            while True:
                await self._gather(crowd)
                served, self._arrivals = self._arrivals, 0
                if batch := self._take():
                    started = loop.time()
                    self._settle(await loop.run_in_executor(thread, self._answer, batch))
                    self._metrics.model_seconds.inc(loop.time() - started)
                    self._metrics.batch_questions.observe(len(batch))
                crowd = served + self._arrivals if served else 0

    async def _gather(self, crowd: int) -> None:
        """Wait for work, then briefly for as many callers as there were last time.

        Callers that just got an answer tend to ask again, and one large batch is cheaper than two small
        ones. A lone caller is the whole crowd, and so does not wait.
        """
        while not self._waiting:
            await self._next_arrival()
        with suppress(TimeoutError):
            async with asyncio.timeout(self._config.max_wait_ms / 1000):
                while 0 < self._arrivals < crowd and self._waiting_tokens < self._config.batch_tokens:
                    await self._next_arrival()

    async def _next_arrival(self) -> None:
        self._arrived.clear()
        await self._arrived.wait()

    def _take(self) -> list[Question]:
        """The oldest questions within the token budget. A longer question goes alone."""
        room = self._config.batch_tokens
        for question in list(self._waiting):
            room -= estimate_tokens(question)
            if room < 0 and self._running:
                break
            self._running[question] = self._dequeue(question)
        return list(self._running)

    def _answer(self, batch: list[Question]) -> Sequence[bytes | Exception]:
        """Halves a batch that fails, until only the questions at fault do."""
        try:
            return self._model(batch)
        except Exception as error:
            if len(batch) == 1:
                if isinstance(error, InputError):
                    return [InputError(str(error))]
                log.exception("The model failed on a question.")
                return [ModelFailure(f"The model failed: {type(error).__name__}: {error}")]
        # Outside the handler, whose traceback would keep the failed batch's tensors in memory.
        middle = len(batch) // 2
        return [*self._answer(batch[:middle]), *self._answer(batch[middle:])]

    def _settle(self, outcomes: Sequence[bytes | Exception]) -> None:
        for (question, job), outcome in zip(self._running.items(), outcomes, strict=True):
            if isinstance(outcome, bytes):
                self._cache.add(question, outcome)
            job.outcome = outcome
            job.done.set()
        self._running.clear()
