"""How a process that runs a model for hours holds its memory."""

import ctypes
import gc
import os
import platform

M_TRIM_THRESHOLD, M_MMAP_MAX = -1, -4
KERNELS = "256"


def settle() -> None:
    """For Treeward's own processes, once their models are loaded. It changes the whole process."""
    gc.freeze()  # or each full collection walks the million objects that the libraries have made
    # Nearly every batch has new shapes. Their cached kernels would lie among the tensors and split the heap.
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", KERNELS)
    os.environ.setdefault("LRU_CACHE_CAPACITY", KERNELS)
    if platform.libc_ver()[0] == "glibc":  # which would hand every large tensor back, and fault it in again
        libc = ctypes.CDLL(None)
        libc.mallopt(M_MMAP_MAX, 0)
        libc.mallopt(M_TRIM_THRESHOLD, 1 << 30)
