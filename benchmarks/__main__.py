"""Treeward's speed beside that of the alternatives, measured in one run. Use an idle machine."""

import argparse
import importlib
import json
import sys
import tempfile
from contextlib import redirect_stdout
from pathlib import Path

from cluster.ray_session import prepare_ray
from configs.loading import load_config
from entailment.errors import TreewardError, require
from policy.config import PolicyConfig

MODULES = {
    "train": "training",
    "defaults": "training",
    "rollout": "training",
    "decode": "decoding",
    "learner": "training",
    "search": "searching",
    "reward": "reward_models",
    "verifier": "reward_models",
    "prove": "proving",
}
ON_REQUEST = dict.fromkeys(("inputs", "processes", "memory", "peak", "startup"), "scaling")


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument(
        "--only", action="append", choices=MODULES | ON_REQUEST, help="one kind of work; may be repeated"
    )
    parser.add_argument("--steps", type=int, default=256, help="in an update; the other work scales with it")
    parser.add_argument("--json", action="store_true", help="print a JSON object for each comparison")
    parser.add_argument("overrides", nargs="*", metavar="KEY=VALUE", help="such as model= or data.root=")
    args = parser.parse_intermixed_args()
    if args.steps < 4:
        parser.error("--steps must be at least 4")
    hardware = ["models.device=${policy.device}", "models.precision=${policy.precision}"]
    config = load_config(["data=entailmentbank", *hardware, *args.overrides])
    require(
        config.model or config.policy.model == PolicyConfig.model,
        f"Episodes need real lengths: train {config.policy.model} with `fit policy`, and give model=FOLDER.",
    )
    prepare_ray(None)

    from benchmarks.bench import Bench
    from benchmarks.comparison import HEADER
    from modeling.memory import keep_heap, release_heap

    keep_heap()  # The baselines gain from this too.
    out = sys.stdout  # What libraries print is sent to standard error below.
    with tempfile.TemporaryDirectory(prefix="treeward-bench-") as scratch, redirect_stdout(sys.stderr):
        bench = Bench(config, args.steps, Path(scratch))
        bench.problems(1)
        print(bench.described(), file=sys.stderr)
        print(HEADER, file=sys.stderr if args.json else out)
        for work in args.only or MODULES:
            for one in getattr(importlib.import_module(f"benchmarks.{(MODULES | ON_REQUEST)[work]}"), work)(
                bench
            ):
                if args.json:
                    print(json.dumps(one.described()), file=out, flush=True)
                print(one.row(), file=sys.stderr if args.json else out, flush=True)
            release_heap()


if __name__ == "__main__":
    try:
        main()
    except TreewardError as error:
        sys.exit(f"benchmarks: {error}")
