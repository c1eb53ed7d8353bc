"""SPEH's search, against the same search with one state or sentence in each call to a model."""

import copy
from collections.abc import Iterator, Sequence
from typing import Any, cast

import torch

from benchmarks.baselines.replay import inputs, stock_t5
from benchmarks.bench import Bench
from benchmarks.comparison import Comparison, seconds
from configs.loading import named_search
from entailment.state import State
from modeling.manifest import model_folder
from policy.model import Policy
from policy.t5.text import Prompt
from policy.t5.writer import MAX_NEW_TOKENS, Written
from search.base import Models
from search.controller.storage import load_controller


class OneAtATime:
    """Stands in for the policy. It is spared METGEN's several samples a step, and keeps our caches."""

    def __init__(self, policy: Policy) -> None:
        self._model, self._vocabulary = stock_t5(policy, policy.hardware.dtype), policy.vocabulary

    @torch.inference_mode()
    def write(self, prompts: Sequence[Prompt]) -> list[Written]:
        sources = (inputs([self._vocabulary.encode(prompt)], self._model) for prompt in prompts)
        rows = (
            self._model.generate(**source, max_new_tokens=MAX_NEW_TOKENS)[0].tolist() for source in sources
        )
        return [
            Written(self._vocabulary.decode(row, one), (), ()) for row, one in zip(rows, prompts, strict=True)
        ]


def search(bench: Bench) -> Iterator[Comparison]:
    folder = model_folder(bench.config.controller.folder, "controller.folder", "controller")
    controller, speh = load_controller(folder, bench.hardware), named_search("speh")
    ours = Models(bench.policy().for_inference(), controller)
    theirs = Models(cast(Any, OneAtATime(bench.policy())), copy.copy(controller))
    cast(Any, theirs.controller).token_budget = 1
    starts = [problem.start for problem in bench.problems(1)][: max(2, bench.steps // 16)]
    for models in (ours, theirs):
        speh([State("ice melts", ("ice is cold", "heat melts ice", "it is warm"), True)], models)
    rate = len(starts) / seconds(speh, starts, ours)
    taken = seconds(lambda: [speh([start], theirs) for start in starts])
    yield Comparison("search", 1, "one at a time", "problems/s", rate, len(starts) / taken)
