"""What a machine needs before torch can use its GPU. Torch would find a lack only in the middle of a run."""

import os
import shutil
import sysconfig
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import torch

from entailment.errors import require

OTHERWISE = "Or use the processor, by setting CUDA_VISIBLE_DEVICES to nothing."


def why_no_gpu() -> str:
    if torch.cuda.device_count():  # It asks the driver, and so counts cards that CUDA cannot start.
        return f"the NVIDIA driver is too old for torch's CUDA {torch.version.cuda}, or does not work"
    return "torch sees no GPU"


@cache
def require_usable_gpu() -> None:
    built = [int(name[3:].rstrip("af")) for name in torch.cuda.get_arch_list() if name.startswith("sm_")]
    major, minor = torch.cuda.get_device_capability()
    require(
        10 * major + minor >= (oldest := min(built, default=0)),
        f"This GPU has compute capability {major}.{minor}, and this torch needs {oldest / 10}. "
        f"Install a build of torch for it. {OTHERWISE}",
    )
    if find_spec("torch._native") and find_spec("triton"):  # Some of torch's own operations then use Triton.
        compiler = os.environ.get("CC") or shutil.which("gcc") or shutil.which("clang")
        require(compiler, f"On a GPU, torch needs a C compiler. Install gcc. {OTHERWISE}")
        header = Path(sysconfig.get_path("include", "posix_prefix"), "Python.h")
        require(header.is_file(), f"On a GPU, torch needs {header}. Install Python's headers. {OTHERWISE}")
