"""The cuda backend. Its kernels are in the modules beside this one, a category to each."""

from __future__ import annotations

from framework.backends.cuda.runtime.storage import CudaStorage


class CudaBackend(CudaStorage):
    """Every op's kernel on the cuda backend."""

    name = "cuda"
