"""How time and memory grow with the input and with the processes. The baseline is the smallest case."""

import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from os import environ
from statistics import fmean
from unittest import mock

import psutil

from benchmarks.bench import Bench
from benchmarks.comparison import Comparison, seconds
from benchmarks.loop import updates
from treeward.prover import Prover

UPDATES, WINDOW = 500, 50


def inputs(bench: Bench) -> Iterator[Comparison]:
    """Ten times the facts, problems and corpus. A ratio of 1 or more is linear growth or better."""
    pairs = [(problem.hypothesis, problem.facts) for problem in bench.problems(2, 500)]
    corpus, prover = bench.config.data.load_corpus(), Prover(bench.config.model)
    hypothesis, own = pairs[0]
    prover.prove(hypothesis, corpus[:30])

    def facts(count: int) -> None:
        prover.prove(hypothesis, [*own, *corpus][:count])

    def indexed(count: int) -> None:
        with mock.patch.dict(environ, TREEWARD_CACHE=str(bench.scratch)):
            Prover(bench.config.model, corpus=corpus[:count]).prove(hypothesis)

    for part, work, small in (
        ("facts", facts, 50),
        ("problems", lambda n: prover.prove_many(pairs[:n]), 6),
        ("sentences", indexed, 1000),
    ):
        base = small / seconds(work, small)
        yield Comparison(
            "inputs",
            2,
            f"{small}",
            f"{part}/s",
            10 * small / seconds(work, 10 * small),
            base,
            f"{10 * small}",
        )


def processes(bench: Bench) -> Iterator[Comparison]:
    """1, 2 and 4 actors, with as many replicas of each reward server."""
    rates = {}
    for count in (1, 2, 4):
        cluster = replace(bench.config.cluster, actors=count, replicas=count)
        (update,) = updates(bench, bench.problems(1, bench.steps // 2), cluster)
        rates[count] = update.metrics
        for stage in ("rollout_", "reward_", "") if count > 1 else ():
            key = f"{stage}episodes_per_second"
            yield Comparison(
                "processes", 1, "1", key.replace("_", " "), rates[count][key], rates[1][key], f"{count}"
            )


def memory(bench: Bench) -> Iterator[Comparison]:
    """Of all processes together, in the last updates against the second fifty. Flat is a ratio of 1."""
    bench = replace(bench, config=replace(bench.config, ppo=replace(bench.config.ppo, epochs=1)))
    train = bench.config.data.load("train").problems
    taken = [_gigabytes() for _ in updates(bench, train, bench.config.cluster, UPDATES, per_update=1)]
    yield Comparison(
        "memory",
        1,
        f"updates {WINDOW} to {2 * WINDOW}",
        "GB",
        fmean(taken[-WINDOW:]),
        fmean(taken[WINDOW : 2 * WINDOW]),
    )


def startup(bench: Bench) -> Iterator[Comparison]:
    """Each command up to its first answer or refusal, beside Python alone."""
    python = 1 / seconds(partial(_run, ["-c", ""]), rounds=5)
    commands = (
        ["--help"],
        ["train", "ppo.rat=1"],
        ["evaluate", "model=absent"],
        ["score", "absent"],
        ["check", "A dog barked.", "An animal barked."],
    )
    for command in commands:
        rate = 1 / seconds(partial(_run, ["-m", "treeward", *command]), rounds=3)
        yield Comparison("startup", None, "python", "starts/s", rate, python, command[0])


def _run(arguments: Sequence[str]) -> None:
    subprocess.run([sys.executable, *arguments], capture_output=True, check=False)


def _gigabytes() -> float:
    """Pages that processes share, such as torch's code, count once."""
    total = 0
    for process in [psutil.Process(), *psutil.Process().children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            total += process.memory_full_info().pss
    return total / 1e9
