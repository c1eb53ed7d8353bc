"""CUDA graphs. A decoder step is hundreds of tiny kernels, which take longer to launch than to run."""

from collections.abc import Callable

import torch

type Step = Callable[[], None]


class GraphRecorder:
    """Its graphs share their memory, so only the newest may be replayed."""

    def __init__(self, device: torch.device) -> None:
        self._stream = torch.cuda.Stream(device) if device.type == "cuda" else None
        self._newest: torch.cuda.CUDAGraph | None = None

    def record(self, step: Step) -> Step:
        """A function that repeats `step`, which must change only existing tensors and not wait for them."""
        if self._stream is None:
            return step
        graph, pool = torch.cuda.CUDAGraph(), self._newest.pool() if self._newest else None
        # `torch.cuda.graph` would first wait for the GPU and empty the allocator's cache.
        with torch.cuda.stream(self._stream):
            graph.capture_begin(pool, capture_error_mode="thread_local")
            try:
                step()
            finally:
                graph.capture_end()
        self._newest = graph
        return graph.replay
