"""Writing conclusions greedily, which all sides do with the same weights and so at the same lengths."""

from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from random import Random

import torch

from benchmarks.baselines.batched import Batched
from benchmarks.baselines.replay import TextStep
from benchmarks.bench import Bench
from benchmarks.comparison import Comparison, seconds
from entailment.demonstrations import demonstrate
from policy.model import Policy
from policy.storage import T5_FOLDER
from policy.t5.text import deduction_prompt
from policy.t5.writer import MAX_NEW_TOKENS

UNIT = "conclusions/s"


def decode(bench: Bench) -> Iterator[Comparison]:
    shown = [one for problem in bench.problems(1) for one in demonstrate(problem, Random(0))]
    prompts = [deduction_prompt(one.state, one.taken) for one in shown if not one.taken.final]
    policy = bench.policy().for_inference()
    steps = [
        TextStep(0, [], [], [], 0, policy.vocabulary.encode(prompt), list(written.tokens))
        for prompt, written in zip(prompts, policy.write(prompts), strict=True)
    ]
    rate = len(steps) / seconds(policy.write, prompts, rounds=3)
    stock = seconds(Batched(bench.policy(), bench.ppo).write, steps, rounds=3)
    yield Comparison("decode", 1, "generate", UNIT, rate, len(steps) / stock)
    if find_spec("ctranslate2"):
        for precision, taken in _ctranslate2(bench, policy, steps):
            yield Comparison("decode", 1, f"CTranslate2 {precision}", UNIT, rate, len(steps) / taken)


def _ctranslate2(bench: Bench, policy: Policy, steps: Sequence[TextStep]) -> Iterator[tuple[str, float]]:
    """int8 is its fastest, but gives other probabilities than the learner's, so PPO could not use it."""
    import ctranslate2

    converted, device = str(bench.scratch / "ctranslate2"), bench.hardware.device.type
    ctranslate2.converters.TransformersConverter(str(bench.folder / T5_FOLDER)).convert(converted)
    rows = [policy.vocabulary.tokenizer.convert_ids_to_tokens(step.prompt) for step in steps]
    for precision in ("bfloat16" if device == "cuda" else "float32", "int8"):
        translator = ctranslate2.Translator(
            converted, device, compute_type=precision, intra_threads=torch.get_num_threads()
        )

        def write(own: ctranslate2.Translator) -> None:
            own.translate_batch(rows, beam_size=1, max_decoding_length=MAX_NEW_TOKENS)

        yield precision, seconds(write, translator, rounds=3)
