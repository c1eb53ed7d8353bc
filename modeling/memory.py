"""How Treeward's own long-lived processes hold their memory."""

import ctypes
import gc
import os
import platform

import torch

M_TRIM_THRESHOLD, M_MMAP_MAX = -1, -4
KERNELS = "64"
NEW_OBJECTS = 50_000
"""Between two looks for cycles. A rollout makes many small objects and few cycles."""
_glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def keep_heap() -> None:
    """Keep freed memory. glibc would return each large tensor, and fault in the next page by page."""
    # Nearly every batch has new shapes, whose cached kernels would lie among the tensors and split the heap.
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", KERNELS)
    os.environ.setdefault("LRU_CACHE_CAPACITY", KERNELS)
    gc.set_threshold(NEW_OBJECTS)
    if _glibc:
        _glibc.mallopt(M_MMAP_MAX, 0)
        _glibc.mallopt(M_TRIM_THRESHOLD, 1 << 30)


def release_heap() -> None:
    """Free an earlier stage's model and optimizer. An engine refers to itself, so that takes a collection."""
    gc.collect()
    torch.cuda.empty_cache()
    trim_heap()


def trim_heap() -> None:
    """Return free memory after a job, or a process would hold for ever what its largest batch took."""
    if _glibc:
        _glibc.malloc_trim(0)
