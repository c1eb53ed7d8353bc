"""Checks every model on a GPU against the CPU, and then times training."""

import argparse
import json
import sys
import tempfile
from collections.abc import Iterator
from contextlib import redirect_stdout
from dataclasses import asdict
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TextIO

import torch
import transformers

from benchmarks import comparison
from benchmarks.gpu.check import HEADER, Check
from benchmarks.gpu.model_checks import ModelChecks
from benchmarks.gpu.models import LARGE, SMALL, RandomModels
from benchmarks.gpu.plain_engine import PlainEngine
from benchmarks.gpu.policy_checks import PolicyChecks
from benchmarks.gpu.timing import Timing
from entailment.errors import TreewardError
from learner.config import PpoConfig
from learner.engine import Engine
from modeling.hardware import Hardware
from modeling.memory import keep_heap

EPISODES = {"cuda": 512, "cpu": 8}
TOKENS_PER_GB = 400
"""The learner's token budget grows with the card's memory."""


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.gpu", description=__doc__)
    parser.add_argument("--only", choices=("checks", "speed"))
    parser.add_argument("--json", action="store_true", help="print one JSON object; the tables go to stderr")
    args = parser.parse_args()
    transformers.logging.disable_progress_bar()
    keep_heap()  # The baselines gain from this too.
    hardware, out = Hardware.choose(), sys.stderr if args.json else sys.stdout
    on_gpu, deepspeed = hardware.device.type == "cuda", bool(find_spec("deepspeed"))
    shape = LARGE if on_gpu else SMALL
    report: dict[str, Any] = {
        "gpu": torch.cuda.get_device_name() if on_gpu else None,
        "shape": shape.name,
        "torch": torch.__version__,
        "deepspeed": deepspeed,
    }
    print(
        f"{report['gpu'] or 'No GPU was found, so this runs on the CPU'}: random weights in {shape.name}, "
        f"torch {torch.__version__}, {'with' if deepspeed else 'without'} DeepSpeed.",
        file=out,
    )
    with tempfile.TemporaryDirectory(prefix="treeward-gpu-") as scratch, redirect_stdout(sys.stderr):
        models = RandomModels(Path(scratch))
        models.write(shape, hardware)
        if args.only != "speed":
            done = _table(HEADER, _checks(models, hardware, deepspeed), out)
            report["checks"] = [asdict(check) | {"passed": check.passed} for check in done]
        if args.only != "checks":
            report |= _speed(models, hardware, Engine if deepspeed else PlainEngine, out)
    if args.json:
        print(json.dumps(report))
    if failed := [check["name"] for check in report.get("checks", ()) if not check["passed"]]:
        raise TreewardError(f"These differ from the CPU's results: {', '.join(dict.fromkeys(failed))}.")


def _checks(models: RandomModels, hardware: Hardware, deepspeed: bool) -> Iterator[Check]:
    own, device = PolicyChecks(models), hardware.device.type
    for checks in (own, PolicyChecks(models, papers=True), ModelChecks(models)):
        for precision in ("fp32", "bf16") if hardware.dtype == torch.bfloat16 else ("fp32",):
            yield from checks(device, precision)
    yield own.of_storage(device)
    if deepspeed:
        yield from own.of_deepspeed(device)


def _speed(models: RandomModels, hardware: Hardware, engine: type[Engine], out: TextIO) -> dict[str, Any]:
    count, budget = EPISODES[hardware.device.type], PpoConfig.token_budget
    if hardware.device.type == "cuda":
        budget = TOKENS_PER_GB * (torch.cuda.get_device_properties().total_memory >> 30)
    plain = PpoConfig(
        episodes=1, kl=0, supervised=0, critic_updates=0, rate=3e-6, batch_size=256, token_budget=budget
    )
    timing = Timing(models, hardware, engine, plain)
    timed = (one for task in (1, 2) for one in timing.comparisons(task, count // task))
    rows = _table(comparison.HEADER, timed, out)
    print(
        "\n| Task | Episodes | Steps | Tokens in a state | Peak GPU memory, GB |\n|--:|--:|--:|--:|--:|",
        file=out,
    )
    for workload in timing.workloads:
        print(f"| {' | '.join(map(str, workload.values()))} |", file=out)
    print("\n| The learner's kernels | ms | Share |\n|---|--:|--:|", file=out)
    for kernel in timing.profile:
        print(f"| {kernel['kernel']:.90} | {kernel['ms']} | {kernel['share']:.0%} |", file=out)
    return {
        "speed": [one.described() for one in rows],
        "workloads": timing.workloads,
        "profile": timing.profile,
    }


def _table[Row: (Check, comparison.Comparison)](header: str, rows: Iterator[Row], out: TextIO) -> list[Row]:
    """Prints each row as it comes."""
    print(f"\n{header}", file=out)
    done = []
    for row in rows:
        print(row.row(), file=out, flush=True)
        done.append(row)
    return done


if __name__ == "__main__":
    try:
        main()
    except (TreewardError, torch.OutOfMemoryError) as error:
        sys.exit(f"benchmarks.gpu: {error}")
