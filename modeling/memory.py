"""How Treeward's own long-lived processes hold their memory."""

import ctypes
import gc
import os
import platform

import torch

M_TRIM_THRESHOLD, M_MMAP_MAX = -1, -4
KERNELS = "64"
_glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def keep_heap() -> None:
    """glibc would hand each large tensor back to the kernel, and fault the next one in page by page."""
    # Nearly every batch has new shapes, whose cached kernels would lie among the tensors and split the heap.
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", KERNELS)
    os.environ.setdefault("LRU_CACHE_CAPACITY", KERNELS)
    if _glibc:
        _glibc.mallopt(M_MMAP_MAX, 0)
        _glibc.mallopt(M_TRIM_THRESHOLD, 1 << 30)


def release_heap() -> None:
    """Between stages. An engine refers to itself, so only a collection frees its model and optimizer."""
    gc.collect()
    torch.cuda.empty_cache()
    trim_heap()


def trim_heap() -> None:
    """After a job, so that a process does not hold for ever what its largest batch took."""
    if _glibc:
        _glibc.malloc_trim(0)
