"""Seeded problems of any number and size, for tests and load: chains of "a is a kind of b"."""

import itertools
import json
from pathlib import Path
from random import Random
from typing import Any

from entailment.notation import ROOT, WrittenStep, write_proof

NAMES = ["".join(parts) for parts in itertools.product("bdfgklmprstvz", "aeiou", "bgkmnpt")]
ABILITIES = ("swim", "fly", "glow", "dig", "sing", "climb", "jump", "float")


def generate(count: int, seed: int, max_steps: int = 3, distractors: int = 0) -> list[dict[str, Any]]:
    """Rows of a data file."""
    rng = Random(seed)
    return [_row(f"synthetic-{seed}-{i}", rng, rng.randint(1, max_steps), distractors) for i in range(count)]


def write_dataset(
    root: Path, train: int, dev: int, seed: int = 0, max_steps: int = 3, distractors: int = 8
) -> None:
    """Tasks 1 and 2 in the official layout, for `data.root`."""
    for task, (offset, (split, count)) in itertools.product(
        (1, 2), enumerate({"train": train, "dev": dev}.items())
    ):
        rows = generate(count, 2 * seed + offset, max_steps, distractors if task == 2 else 0)
        path = root / "dataset" / f"task_{task}" / f"{split}.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")


def _row(name: str, rng: Random, steps: int, distractors: int) -> dict[str, Any]:
    words, ability = rng.sample(NAMES, steps + 1 + 2 * distractors), rng.choice(ABILITIES)
    chain, spare = words[: steps + 1], words[steps + 1 :]
    leaves = [*(f"{a} is a kind of {b}" for a, b in itertools.pairwise(chain)), f"{chain[-1]} can {ability}"]
    facts = leaves + [f"{a} is a kind of {b}" for a, b in zip(spare[::2], spare[1::2], strict=True)]
    rng.shuffle(facts)
    known, *others = (f"sent{facts.index(leaf) + 1}" for leaf in leaves)
    proof = []
    for number, other in enumerate(others[:-1], 1):
        proof.append(
            WrittenStep((known, other), f"int{number}", f"{chain[0]} is a kind of {chain[number + 1]}")
        )
        known = f"int{number}"
    proof.append(WrittenStep((known, others[-1]), ROOT, ""))
    return {
        "id": name,
        "hypothesis": f"{chain[0]} can {ability}",
        "facts": facts,
        "proof": write_proof(proof),
    }
