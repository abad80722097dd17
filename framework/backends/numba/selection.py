"""The numba kernels for the selection ops."""

from __future__ import annotations

from framework.backends.numba.loops.extremes import first_extreme
from framework.trait.backend import Backend
from framework.trait.dtypes import Array


class SelectionKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def argmax(self, x: Array, dim: int | None, keepdim: bool) -> Array | None:
        return first_extreme(x, dim, keepdim, largest=True)

    def argmin(self, x: Array, dim: int | None, keepdim: bool) -> Array | None:
        return first_extreme(x, dim, keepdim, largest=False)
