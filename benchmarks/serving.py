"""How much of a model's in-process throughput is left for callers that each ask one question at a time."""

import argparse
import itertools
import random
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import torch

from cluster.servers.pool import local_servers
from reward_servers.model_config import ModelsConfig
from reward_servers.models.loading import load_model
from reward_servers.roles import Question, Role
from reward_servers.serving.client import RewardClient
from reward_servers.serving.config import ClientConfig, ServerConfig

MODIFIERS = ["", "small", "very cold", "green", "living", "slowly moving", "bright", "dry", "heavy", "warm"]
NOUNS = ["plant", "animal", "rock", "star", "magnet", "river", "cloud", "seed", "metal", "insect", "planet"]
PLACES = ["", "in the ocean", "on earth", "at night", "near the equator", "in winter", "under the soil"]
VERBS = ["needs", "is a kind of", "reflects", "is made of", "attracts", "gets energy from"]


def distinct_questions(role: Role, seed: int) -> Iterator[Question]:
    """Questions of mixed lengths. None comes twice, so that neither cache nor merging helps the server."""
    draw = random.Random(seed).choice

    def phrase() -> str:
        return " ".join(filter(None, (draw(MODIFIERS), draw(NOUNS), draw(PLACES))))

    def sentence() -> str:
        return f"a {phrase()} {draw(VERBS)} a {phrase()}"

    def question() -> Question:
        match role:
            case Role.CHUNKER | Role.ALIGNMENT:
                return (sentence(),)
            case Role.RELATION:
                return phrase(), phrase()
            case Role.MONOTONICITY:
                return "every", phrase(), f"{draw(VERBS)} a {phrase()}"
        return sentence(), sentence()

    seen = set()
    while True:
        if (new := question()) not in seen:
            seen.add(new)
            yield new


def per_second(answer: Callable[[list[Question]], object], questions: list[Question]) -> float:
    started = time.perf_counter()
    answer(questions)
    return len(questions) / (time.perf_counter() - started)


def measure(options: argparse.Namespace, logs: Path) -> dict[str, list[float]]:
    """Each way's rate in each round. The ways take turns on the same questions, so that noise hits all."""
    role, callers = options.role, options.callers
    models = ModelsConfig(device=options.device, precision=options.precision)
    torch.set_num_threads(options.threads)
    with local_servers([role], models, ServerConfig(threads=options.threads), logs) as servers:
        model = load_model(role, models)
        with (
            RewardClient(ClientConfig(addresses=servers.addresses())) as client,
            ThreadPoolExecutor(callers) as threads,
        ):
            ways: dict[str, Callable[[list[Question]], object]] = {
                f"in process, {callers} a call": lambda questions: [
                    model(questions[start : start + callers]) for start in range(0, len(questions), callers)
                ],
                f"in process, all {options.questions} in one call": model,
                f"served, {callers} callers of one": lambda questions: list(
                    threads.map(lambda question: client.ask(role, [question]), questions)
                ),
            }
            source = distinct_questions(role, options.seed)
            rates: dict[str, list[float]] = {name: [] for name in ways}
            for _ in range(1 + options.rounds):
                questions = list(itertools.islice(source, options.questions))
                for name, way in ways.items():
                    rates[name].append(per_second(way, questions))
    return {name: rounds[1:] for name, rounds in rates.items()}  # the first round warms up


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument(
        "--role", type=Role, choices=list(Role), default=Role.RELATION, help="whose model runs"
    )
    parser.add_argument("--callers", type=positive, default=32, help="threads that share one client")
    parser.add_argument("--questions", type=positive, default=1024, help="in each round")
    parser.add_argument("--rounds", type=positive, default=5, help="after one to warm up")
    parser.add_argument("--threads", type=positive, default=1, help="of torch, in process and in the server")
    parser.add_argument("--device", default="auto", help="auto, cpu or cuda")
    parser.add_argument("--precision", default="auto", help="auto, bf16 or fp32")
    parser.add_argument("--seed", type=int, default=0, help="of the questions")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as logs:
        rates = measure(options, Path(logs))
    served = statistics.median([*rates.values()][-1])
    print(f"| {options.role} | Questions/s, median | Range | Served, as a share |\n|---|---|---|---|")
    for name, rounds in rates.items():
        median = statistics.median(rounds)
        print(f"| {name} | {median:.0f} | {min(rounds):.0f} to {max(rounds):.0f} | {served / median:.0%} |")


if __name__ == "__main__":
    main()
