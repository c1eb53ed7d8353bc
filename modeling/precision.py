"""The names of number formats and devices, checked without importing torch."""

from entailment.errors import require


def check_precision(name: str) -> None:
    require(
        name not in ("fp16", "float16", "half", "16"),
        "fp16 is refused: T5's activations overflow in it and the loss becomes NaN. Use bf16, fp32 or auto.",
    )
    require(name in ("auto", "bf16", "fp32"), f"Unknown precision {name!r}: use auto, bf16 or fp32.")


def check_device(name: str) -> None:
    require(name in ("auto", "cpu", "cuda"), f"Unknown device {name!r}: use auto, cpu or cuda.")
