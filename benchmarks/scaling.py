"""How time and memory grow with the input and with the processes. The baseline is the smallest case."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from statistics import fmean

import psutil

from benchmarks.bench import Bench
from benchmarks.comparison import Comparison, seconds
from benchmarks.loop import updates
from entailment.errors import require
from entailment.state import State
from modeling.manifest import model_folder
from retrieval.index import Index
from retrieval.ranking import Ranker
from retrieval.retriever import Retriever
from treeward.proving.prover import Prover

UPDATES, WINDOW = 500, 50


def inputs(bench: Bench) -> Iterator[Comparison]:
    """Ten times the facts, problems and corpus, with the models loaded. A ratio of 1 is linear growth."""
    pairs = [(problem.hypothesis, problem.facts) for problem in bench.problems(2, 500)]
    corpus, prover = bench.config.data.load_corpus(), Prover(bench.config.model)
    hypothesis, policy = pairs[0][0], bench.policy().for_inference()
    retriever = Retriever.load(str(model_folder(None, "retriever", "retriever")), bench.hardware)
    works: dict[str, tuple[int, Callable[[int], object]]] = {
        "facts in a state": (10, lambda n: policy.propose([State(hypothesis, tuple(corpus[:n]), False)], 5)),
        "facts for prove": (50, lambda n: prover.prove(hypothesis, corpus[:n])),
        "problems": (4, lambda n: prover.prove_many(pairs[:n])),
        "corpus sentences": (
            1000,
            lambda n: Ranker(retriever, Index.uncached(corpus[:n], retriever)).top([hypothesis], 25),
        ),
    }
    for part, (small, work) in works.items():
        work(small)
        rate, base = (count / seconds(work, count) for count in (10 * small, small))
        yield Comparison("inputs", 2, f"{small}", f"{part}/s", rate, base, f"{10 * small}")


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
    """All processes' memory in the last updates, against the second fifty. A ratio of 1 is flat."""
    bench = replace(bench, config=replace(bench.config, ppo=replace(bench.config.ppo, epochs=1)))
    train = bench.config.data.load("train").problems
    taken = [
        _gigabytes(psutil.Process())
        for _ in updates(bench, train, bench.config.cluster, UPDATES, per_update=1)
    ]
    yield Comparison(
        "memory",
        1,
        f"updates {WINDOW} to {2 * WINDOW}",
        "GB",
        fmean(taken[-WINDOW:]),
        fmean(taken[WINDOW : 2 * WINDOW]),
    )


def peak(bench: Bench) -> Iterator[Comparison]:
    """The most that a real `train` with the default batches holds, in all its processes, against 8 GB."""
    given = [one for one in bench.config.overrides if one.startswith("data")]
    short = ["data.limit=64", "warm_start.epochs=1", "ppo.updates=3", f"policy.folder={bench.folder}"]
    command = [sys.executable, "-m", "treeward", "train", *given, *short, f"run_dir={bench.scratch / 'run'}"]
    most = 0.0
    with psutil.Popen(command, stdout=sys.stderr) as train:
        while train.poll() is None:
            most = max(most, _gigabytes(train))
            time.sleep(1)
    require(not train.returncode, "The run failed.")
    yield Comparison("peak", bench.config.data.task, "target", "GB", most, 8)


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


def _gigabytes(root: psutil.Process) -> float:
    """Pages that processes share, such as torch's code, count once."""
    total = 0
    for process in [root, *root.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            total += process.memory_full_info().pss
    return total / 1e9
